#!/usr/bin/env bash
# Debian's Roundcube over Dovecot, holding a florist's mail. Installing and serving need root.
# shellcheck source=audit/common.sh
. "$(dirname "$0")/../../common.sh"

apt_install() { apt-get -o DPkg::Lock::Timeout=900 install -y -qq --no-install-recommends "$@"; }

# Dovecot's paths are compiled in, so it is installed, but its service is kept from starting.
install_dovecot() (
  [ -x /usr/lib/dovecot/imap ] && [ -x /usr/lib/dovecot/managesieve ] && exit
  [ -x /usr/sbin/dovecot ] && present=yes || present=no
  if [ ! -e /usr/sbin/policy-rc.d ]; then
    trap 'rm /usr/sbin/policy-rc.d' EXIT
    printf '#!/bin/sh\nexit 101\n' >/usr/sbin/policy-rc.d
    chmod +x /usr/sbin/policy-rc.d
  fi
  DEBIAN_FRONTEND=noninteractive apt_install dovecot-imapd dovecot-managesieved
  [ "$present" = yes ] || update-rc.d dovecot disable
)

install_app() {
  install_dovecot
  [ -d unpacked ] && exit
  apt_install sqlite3 php-cli php-intl php-mbstring php-xml php-sqlite3 php-zip php-gd php-pear \
    php-auth-sasl php-mail-mime php-net-smtp php-net-sieve php-masterminds-html5 \
    php-guzzlehttp-guzzle libjs-bootstrap4 libjs-codemirror libjs-jquery libjs-jquery-minicolors \
    libjs-jquery-ui libjs-jstimezonedetect
  # Unpacked rather than installed, to keep its data in DIR and pull in no web server.
  apt-get download 'roundcube-core=1.6.5+dfsg-*' 'roundcube-plugins=1.6.5+dfsg-*'
  rm -rf unpacked.part
  for deb in roundcube-*.deb; do dpkg-deb -x "$deb" unpacked.part; done
  ln -s /usr/share/javascript unpacked.part/usr/share/javascript
  sed -i "s|'/var/lib/roundcube/'|dirname(__DIR__, 2) . '/'|" \
    unpacked.part/usr/share/roundcube/program/include/iniset.php
  mv unpacked.part unpacked
  rm roundcube-*.deb
}

serve_app() {
  port=$1
  rm -rf run && mkdir -p run/{config,temp,logs,home/sieve}
  cp unpacked/etc/roundcube/{defaults.inc.php,mimetypes.php} "$here/config.inc.php" run/config
  sqlite3 run/roundcube.db 'PRAGMA synchronous = OFF' \
    '.read unpacked/usr/share/roundcube/SQL/sqlite.initial.sql' ".read '$here/seed.sql'" \
    "UPDATE users SET mail_host = 'unix://$PWD/run/dovecot/imap'"
  php "$here/seed-mail.php" "$here/mail.json" run/home/Maildir
  cp --no-preserve=mode "$here/filters.sieve" run/home/sieve/shop.sieve
  ln -s sieve/shop.sieve run/home/.dovecot.sieve
  chown -R nobody:nogroup run/home # Dovecot refuses to read mail as root.

  sed "s|@RUN@|$PWD/run|g" "$here/dovecot.conf" >run/dovecot.conf
  /usr/sbin/dovecot -F -c run/dovecot.conf &
  until [ -S run/dovecot/imap ]; do
    kill -0 $!
    sleep 0.1
  done
  export ROUNDCUBE_CONFIG_DIR=$PWD/run/config PHP_CLI_SERVER_WORKERS=4
  exec php -q -d opcache.enable_cli=1 -S "127.0.0.1:$port" -t unpacked/usr/share/roundcube
}

# Lists the folders, the messages with their flags (less Seen), the subscriptions and the filters.
dump_app() {
  mkdir -p run/dump
  # One column holds both the saved settings and the state of the lists, which is left out.
  sqlite3 run/roundcube.db 'SELECT preferences FROM users WHERE user_id = 1' | php "$here/settings.php" >run/dump/settings
  cd run/home
  find Maildir -name cur | sort >../dump/folders
  find Maildir -type f \( -path '*/cur/*' -o -path '*/new/*' \) | sed -E 's/(:2,[A-R]*)S/\1/' | sort >../dump/messages
  sort Maildir/subscriptions >../dump/subscriptions
  {
    readlink .dovecot.sieve || true
    find sieve -name '*.sieve' | sort | xargs -r -d '\n' tail -v -n +1
  } >../dump/filters
}

main "$@"
