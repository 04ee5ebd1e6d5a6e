#!/usr/bin/env bash
# Debian's WordPress over MariaDB, holding a bicycle shop's site. Installing needs root.
# shellcheck source=audit/common.sh
. "$(dirname "$0")/../../common.sh"

sql() { mariadb --no-defaults --socket="$PWD/run/mariadb.sock" --user=root --batch "$@"; }

install_app() {
  [ -d unpacked ] && exit
  # The core packages hold MariaDB's programs, but no service.
  apt-get -o DPkg::Lock::Timeout=900 install -y -qq --no-install-recommends php-cli php-gd \
    php-mysql php-xml php-mbstring php-getid3 libjs-cropper libjs-underscore \
    mariadb-server-core mariadb-client-core
  # Unpacked rather than installed, to keep its data in DIR and pull in no web server.
  apt-get download 'wordpress=6.1.*' 'wordpress-theme-twentytwentyone=6.1.*' 'wordpress-theme-twentytwentythree=6.1.*'
  rm -rf unpacked.part
  for deb in wordpress*.deb; do dpkg-deb -x "$deb" unpacked.part; done
  ln -s /usr/share/{javascript,php} unpacked.part/usr/share
  mv unpacked.part unpacked
  rm wordpress*.deb
}

serve_app() {
  port=$1
  rm -rf run && mkdir -p run/mariadb/wordpress
  ln -s /usr/share/{javascript,php} run # The package links to these beside its own folder.
  cp -R unpacked/usr/share/wordpress run/www
  rm run/www/.htaccess
  mkdir run/www/wp-content/{mu-plugins,uploads}
  cp --no-preserve=mode "$here/wp-config.php" run/www
  cp --no-preserve=mode "$here/offline.php" run/www/wp-content/mu-plugins

  # With no grant tables there is nothing to set up. Only the owner of run/ can reach the socket.
  chmod 700 run
  /usr/sbin/mariadbd --no-defaults --user="$(id -un)" --datadir="$PWD/run/mariadb" \
    --socket="$PWD/run/mariadb.sock" --skip-networking --skip-grant-tables \
    --innodb-buffer-pool-size=32M --innodb-log-file-size=8M --innodb-flush-log-at-trx-commit=0 \
    2>run/mariadb.log &
  until sql -e 'SELECT 1' >/dev/null 2>&1; do
    kill -0 $!
    sleep 0.2
  done
  export AUDIT_PORT=$port
  php "$here/seed.php" run/www
  PHP_CLI_SERVER_WORKERS=4 exec php -q -d opcache.enable_cli=1 -S "127.0.0.1:$port" -t run/www
}

# Writes one file per table, less what changes by signing in and looking.
dump_app() {
  drafts="SELECT ID FROM wp_posts WHERE post_status = 'auto-draft'"
  caches='^(_site)?_transient_|^(cron|can_compress_scripts|recently_activated|recently_edited|https_detection_errors)$'
  screens='^(session_tokens|wp_dashboard_quick_press_last_post_id|nav_menu_recently_edited|wp_user-settings(-time)?'
  screens+='|wp_persisted_preferences|wp_media_library_mode|manage.*columnshidden|(metaboxhidden|closedpostboxes|meta-box-order)_.*)$'
  mkdir -p run/dump
  for table in $(sql --skip-column-names wordpress -e 'SHOW TABLES'); do
    query="SELECT * FROM $table"
    case $table in
    # The dashboard and the editor each make an empty "auto-draft" on opening.
    wp_posts) query+=" WHERE post_status <> 'auto-draft'" ;;
    wp_postmeta) query+=" WHERE meta_key <> '_edit_lock' AND post_id NOT IN ($drafts)" ;;
    wp_term_relationships) query+=" WHERE object_id NOT IN ($drafts)" ;;
    wp_options) query+=" WHERE option_name NOT REGEXP '$caches'" ;;
    wp_usermeta) query+=" WHERE meta_key NOT REGEXP '$screens'" ;;
    esac
    sql wordpress -e "$query ORDER BY 1, 2" >"run/dump/$table"
  done
}

main "$@"
