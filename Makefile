# Each target installs what it lacks. docs/contributing.md says what goes where.

.PHONY: help demo build test check audit audit-wide audit-seeded train train-adapter lint manual fuzz dist try-install bench-query bench-serve bench-crawl bench-apps bench-live bench-extension

help:
	@echo 'make demo           crawl the sample app and ask it questions'
	@echo 'make demo URL=...   the same for your own site'
	@echo 'make build          build pwg and say where it is'
	@echo 'make test           run the tests'
	@echo 'make check          run the linters and the tests that need no browser'
	@echo 'make audit          crawl and score ten real apps; takes SITES=... and FLAGS=...'
	@echo 'make audit-wide     the same for twelve more apps, six of them sealed'
	@echo 'make audit-seeded   seed faults and harmless changes into two apps, and check what the audit says'
	@echo 'make train          fit the weights of the ranking; GRAPHS=... first renews the stored candidates'
	@echo 'make train-adapter  train the adapter of the sentence encoder'
	@echo 'make lint           run the formatter and the linters'
	@echo 'make manual         regenerate utcp-manual.json'
	@echo 'make fuzz           fuzz the parsers; takes TARGETS=... and FUZZ_SECONDS=...'
	@echo 'make dist           pack a release binary into out/dist'
	@echo 'make try-install    install from the packed crate and from git, and audit an app with each'
	@echo 'make bench-crawl    measure the crawler; ARGS=--help lists the parts'
	@echo 'make bench-apps     time five client-rendered apps beside the last release, as a refresh and on a budget'
	@echo 'make bench-live     measure a live session beside agent-browser and Playwright MCP'
	@echo 'make bench-extension   measure what the browser extension adds to a page load'
	@echo 'make bench-query    time queries, import and export; ARGS=--help lists the options'
	@echo 'make bench-serve    load the HTTP server with 50 clients during a crawl'

# Handed over in the environment and unexpanded, so that a URL may hold any character.
unexport URL
demo: export PWG_DEMO_URL := $(value URL)
demo: build
	@scripts/demo.sh "$$PWG_DEMO_URL"

build:
	@scripts/setup.sh compiler browser
	@scripts/cargo.sh build
	@bash -c '. scripts/env.sh && echo "Built $$pwg"'

test:
	@scripts/setup.sh compiler browser backends desktop utcp clients model readers neo4j frameworks servers widgets provider audit apps
	@scripts/cargo.sh test
	@PWG_MODEL=none audit/run.sh rapidoc django-admin datasette -- --out out/audit-quick

check: lint
	@scripts/setup.sh model
	@scripts/cargo.sh test --lib

audit: build
	@scripts/setup.sh audit
	@audit/run.sh $(SITES) -- $(FLAGS)

audit-wide: build
	@scripts/setup.sh audit
	@audit/run.sh --wide $(SITES) -- $(FLAGS)

audit-seeded: build
	@scripts/setup.sh audit frameworks
	@bash -c '. scripts/env.sh && PWG_BINARY=$${PWG_BINARY:-$$pwg} PWG_FRAMEWORKS=$$cache/frameworks python3 -B audit/seeded/run.py "$$@"' - $(ARGS)

train: $(if $(GRAPHS),build)
	@scripts/setup.sh train $(if $(GRAPHS),model)
	@$(if $(GRAPHS),train/extract.sh out/candidates $(GRAPHS))
	@$(if $(GRAPHS),bash -c '. scripts/env.sh && "$$cache/train/bin/python" -B train/candidates.py out/candidates')
	@bash -c '. scripts/env.sh && "$$cache/train/bin/python" -B train/fit.py'

train-adapter:
	@scripts/setup.sh model torch
	@bash -c '. scripts/env.sh && "$$cache/pytorch-cpu/bin/python" -B train/adapter.py "$$PWG_TEST_MODEL"'

lint:
	@scripts/setup.sh compiler linters
	@scripts/lint.sh

manual:
	@scripts/setup.sh compiler
	@scripts/cargo.sh run -- manual --out utcp-manual.json

fuzz:
	@scripts/setup.sh compiler
	@scripts/fuzz.sh $(TARGETS)

dist:
	@scripts/setup.sh compiler browser
	@scripts/dist.sh

try-install:
	@scripts/setup.sh compiler browser audit
	@scripts/try_install.sh $(FLAGS)

# PWG_BINARY names a binary to measure in place of a release build.
bench-query bench-serve:
	@[ -n "$$PWG_BINARY" ] || { scripts/setup.sh compiler && scripts/cargo.sh build --release; }
	@scripts/setup.sh model
	@bash -c '. scripts/env.sh && PWG_BINARY=$${PWG_BINARY:-$$CARGO_TARGET_DIR/release/pwg} python3 -B benches/$(@:bench-%=%).py "$$@"' - $(ARGS)

bench-crawl:
	@scripts/bench.sh crawl $(ARGS)

bench-apps:
	@[ -n "$$PWG_BINARY" ] || { scripts/setup.sh compiler browser && scripts/cargo.sh build --release; }
	@scripts/setup.sh audit
	@bash -c 'set -e; . scripts/env.sh; PWG_BASELINE=$$(scripts/baseline.sh); export PWG_BASELINE; \
		PWG_BINARY=$${PWG_BINARY:-$$CARGO_TARGET_DIR/release/pwg} python3 -B benches/crawl/apps.py "$$@"' - $(ARGS)

bench-extension:
	@scripts/setup.sh clients audit
	@scripts/bench.sh extension $(ARGS)

bench-live:
	@scripts/bench.sh live $(ARGS)
