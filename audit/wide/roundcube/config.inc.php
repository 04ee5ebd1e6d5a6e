<?php
// site.sh copies this file into run/config.
$run = dirname(__DIR__);
$config['db_dsnw'] = "sqlite:///$run/roundcube.db?mode=0640";
$config['imap_host'] = "unix://$run/dovecot/imap";
$config['managesieve_host'] = "unix://$run/dovecot/sieve";
$config['smtp_host'] = "unix://$run/no-smtp"; // Nothing listens here, so no mail can leave.
$config['temp_dir'] = "$run/temp";
$config['log_dir'] = "$run/logs";
$config['des_key'] = 'audit-only-24-byte-key!!';
$config['product_name'] = 'Foxglove Flowers Webmail';
$config['language'] = 'en_US';
$config['session_lifetime'] = 600;
$config['enable_spellcheck'] = false;
$config['plugins'] = ['archive', 'zipdownload', 'managesieve', 'markasjunk'];
$config['archive_mbox'] = 'Archive';
$config['managesieve_vacation'] = 1;
$config['managesieve_forward'] = 1;
$config['zipdownload_selection'] = '50MB';
