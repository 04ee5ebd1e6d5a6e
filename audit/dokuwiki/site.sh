#!/usr/bin/env bash
# Debian's DokuWiki holding a bakery's staff handbook. Installing needs root.
# shellcheck source=audit/common.sh
. "$(dirname "$0")/../common.sh"

install_app() {
  [ -d unpacked ] && exit
  apt-get install -y -qq --no-install-recommends php-cli php-xml php-geshi php-phpseclib \
    libphp-simplepie libjs-jquery libjs-jquery-cookie libjs-jquery-ui
  # Unpacked rather than installed, to keep its data in DIR and pull in no web server.
  apt-get download 'dokuwiki=0.0.20220731.a-*'
  dpkg-deb -x dokuwiki_*.deb unpacked.part && mv unpacked.part unpacked
  rm dokuwiki_*.deb
}

serve_app() {
  port=$1
  rm -rf run
  cp -R unpacked/usr/share/dokuwiki run
  rm run/inc/preload.php run/lib/plugins run/lib/tpl
  cp -R unpacked/var/lib/dokuwiki/lib/{plugins,tpl} run/lib
  cp -R unpacked/var/lib/dokuwiki/data run/data
  cp -R unpacked/etc/dokuwiki run/conf
  rm run/conf/{acl,users}.auth.php
  # These two plugins exist to contact the DokuWiki project's servers.
  rm -r run/lib/plugins/{extension,popularity}

  cat >run/conf/local.php <<'PHP'
<?php
$conf['title'] = 'Bakery Handbook';
$conf['savedir'] = './data';
$conf['useacl'] = 1;
$conf['superuser'] = '@admin';
$conf['updatecheck'] = 0;
$conf['dnslookups'] = 0;
$conf['license'] = '';
PHP
  printf 'csv\t!text/csv\n' >run/conf/mime.local.conf
  printf '*\t@ALL\t1\n*\t@user\t8\n' >run/conf/acl.auth.php
  hash=$(php -r 'echo password_hash("audit-pass-1", PASSWORD_BCRYPT, ["cost" => 5]);')
  printf '%s\n' "admin:$hash:Admin:admin@example.test:admin,user" \
    "nightshift:$hash:Night shift:night@example.test:user" >run/conf/users.auth.php
  cp -R --no-preserve=mode "$here"/seed/{pages,media} run/data
  find run/data/{pages,media} -type f -exec touch -d '2024-04-02 09:00 UTC' {} +
  php run/bin/indexer.php --quiet
  exec php -S "127.0.0.1:$port" -t run
}

main "$@"
