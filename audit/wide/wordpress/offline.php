<?php
// Plugin Name: Offline
// Description: Keeps this site from contacting other hosts.
add_filter('pre_http_request', fn () => new WP_Error('offline', 'This site is offline.'));
add_filter('pre_wp_mail', '__return_false');
foreach (['core', 'plugins', 'themes'] as $kind) {
    remove_action('admin_init', "_maybe_update_$kind");
    add_filter("pre_site_transient_update_$kind", fn () => (object) [
        'last_checked' => time(),
        'version_checked' => $GLOBALS['wp_version'],
        'updates' => [],
        'response' => [],
        'translations' => [],
    ]);
}
add_action('admin_init', function () {
    foreach (['plugins', 'themes', 'update', 'update-core'] as $page) {
        remove_action("load-$page.php", 'wp_update_plugins');
        remove_action("load-$page.php", 'wp_update_themes');
    }
    remove_action('admin_print_scripts', 'print_emoji_detection_script');
    remove_action('admin_enqueue_scripts', ['WP_Internal_Pointers', 'enqueue_scripts']);
});
remove_action('wp_head', 'print_emoji_detection_script', 7);
add_action('wp_dashboard_setup', fn () => remove_meta_box('dashboard_primary', 'dashboard', 'side'));
add_filter('should_load_remote_block_patterns', '__return_false');
add_action('after_setup_theme', fn () => remove_theme_support('core-block-patterns'));
add_filter('admin_email_check_interval', '__return_zero');
