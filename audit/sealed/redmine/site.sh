#!/usr/bin/env bash
# Debian's Redmine holding a sign maker's projects. Installing needs root.
# shellcheck source=audit/common.sh
. "$(dirname "$0")/../../common.sh"

# Debian's Redmine keeps its data in instances/default, which here links to run/.
app=unpacked/usr/share/redmine
export RAILS_ENV=production

unpack() {
  apt-get -o DPkg::Lock::Timeout=900 install -y -qq --no-install-recommends puma ruby \
    libjs-{chart.js,jquery,jquery-ui,raphael} \
    ruby-{actionpack-action-caching,actionpack-xml-parser,addressable,bundler,coderay,commonmarker} \
    ruby-{csv,html-pipeline,i18n,jquery-rails,mail,marcel,mini-magick,mini-mime,mocha,net-ldap} \
    ruby-{nokogiri,rack,rack-test,rails,rails-dom-testing,rails-observers,rbpdf,redcarpet} \
    ruby-{request-store,roadie,roadie-rails,rotp,rouge,rqrcode,sanitize,sqlite3,task-list,zip}
  # Unpacked rather than installed, to keep its data in DIR.
  apt-get download 'redmine=5.0.4-*'
  rm -rf unpacked.part
  dpkg-deb -x redmine_*.deb unpacked.part
  ln -s /usr/share/{javascript,ruby-jquery-rails} unpacked.part/usr/share
  (
    cd unpacked.part/usr/share/redmine
    rm Gemfile.lock instances config/database.yml
    mkdir instances && ln -s ../../../../../run instances/default
    printf 'gem "puma"\ngem "sqlite3"\n' >Gemfile.local
    bundle install --local --quiet
  )
  mv unpacked.part unpacked
  rm redmine_*.deb
}

# Migrating and seeding are slow, so they are done here, and again only when the seed has changed.
install_app() {
  [ -d unpacked ] || unpack
  cmp -s "$here/seed.rb" seeded/seed.rb && exit
  rm -rf run seeded && mkdir -p run/{config,files,log,tmp,public/plugin_assets}
  printf 'production:\n  adapter: sqlite3\n  database: instances/default/redmine.db\n  timeout: 10000\n' >run/config/database.yml
  printf 'production:\n  email_delivery:\n    delivery_method: :test\n' >run/config/configuration.yml
  echo audit-only-secret-audit-only-secret-audit-only-secret >run/config/secret_key.txt
  (cd "$app" && bundle exec ruby -r ./config/environment "$here/seed.rb")
  cp --no-preserve=mode "$here/seed.rb" run
  mv run seeded
}

serve_app() {
  port=$1
  rm -rf run && cp -R seeded run
  cd "$app"
  exec bundle exec ruby /usr/bin/puma --quiet --environment production --threads 1:4 --bind "tcp://127.0.0.1:$port"
}

main "$@"
