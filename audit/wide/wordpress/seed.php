<?php
// Installs WordPress and fills it. Usage: seed.php FOLDER
define('WP_INSTALLING', true);
$_SERVER['HTTP_HOST'] = '127.0.0.1';

// Takes the place of WordPress's own, which adds sample content.
function wp_install_defaults(): void
{
    wp_insert_term('Uncategorized', 'category');
}

require "$argv[1]/wp-load.php";
require ABSPATH . 'wp-admin/includes/upgrade.php';
wp_install('Spoke and Sprocket', 'admin', 'admin@example.test', true, '', 'audit-pass-1');
wp_set_current_user(1);
update_option('blogdescription', 'Bicycle repairs and rides in Aldermouth');
update_option('show_avatars', 0);
update_option('ping_sites', '');
update_option('default_pingback_flag', 0);
update_option('fresh_site', 0);
update_user_meta(1, 'show_welcome_panel', 0);
update_user_meta(1, 'dismissed_wp_pointers', 'theme_editor_notice,plugin_editor_notice');
$no_guide = ['welcomeGuide' => false];
update_user_meta(1, 'wp_persisted_preferences', [
    'core/edit-post' => $no_guide,
    'core/edit-widgets' => $no_guide,
    'core/customize-widgets' => $no_guide,
    '_modified' => '2024-01-08T09:00:00.000Z',
]);

$users = [];
foreach ([['marta', 'Marta', 'Kowal', 'editor'], ['owen', 'Owen', 'Pryce', 'author'], ['lena', 'Lena', 'Faro', 'subscriber']] as [$login, $first, $last, $role]) {
    $users[$login] = wp_insert_user([
        'user_login' => $login, 'user_pass' => wp_generate_password(), 'user_email' => "$login@example.test",
        'first_name' => $first, 'last_name' => $last, 'role' => $role, 'user_registered' => '2024-01-08 09:00:00',
    ]);
}

$categories = [];
foreach (['Workshop', 'Rides', 'Shop news'] as $name) {
    $categories[$name] = wp_insert_term($name, 'category')['term_id'];
}

function paragraph(string $text): string
{
    return "<!-- wp:paragraph -->\n<p>$text</p>\n<!-- /wp:paragraph -->";
}

$posts = [];
foreach ([
    ['Fixing a puncture by the roadside', 'publish', '02-05', 'owen', 'Workshop', ['tyres', 'beginners'], 'Carry two levers, a spare tube and a pump. Feel inside the tyre for the thorn before you refit it.'],
    ['Winter chain care', 'publish', '02-19', 'owen', 'Workshop', ['maintenance'], 'Wipe the chain after every wet ride, and oil it once a week.'],
    ['Sunday ride to Heron Lock', 'publish', '03-11', 'marta', 'Rides', ['beginners'], 'We meet at the Corn Exchange at 9:30 and ride 28 flat kilometres.'],
    ['Cargo bikes now for hire', 'publish', '04-02', 'marta', 'Shop news', ['hire'], 'A cargo bike costs 35 pounds a day, with a rain cover and a lock.'],
    ['Summer sale preview', 'draft', '04-08', 'marta', 'Shop news', [], 'Panniers and lights will be a third off in July.'],
    ['Choosing a saddle', 'pending', '04-09', 'owen', 'Workshop', ['beginners'], 'Width matters more than padding.'],
    ['Closed for stocktaking', 'trash', '01-15', 'marta', 'Shop news', [], 'We are closed on Friday.'],
] as [$title, $status, $day, $author, $category, $tags, $text]) {
    $posts[] = wp_insert_post([
        'post_title' => $title, 'post_status' => $status, 'post_date' => "2024-$day 09:00:00", 'post_author' => $users[$author],
        'post_category' => [$categories[$category]], 'tags_input' => $tags, 'post_content' => paragraph($text),
    ]);
}

$pages = [];
foreach ([
    'About us' => 'Marta Kowal opened the shop in 2011, in the old saddlery on Quay Street.',
    'Repair prices' => 'A full service is 85 pounds. Wheel truing is 18 pounds.',
    'Visit the shop' => 'We are at 7 Quay Street, open Tuesday to Saturday from 8:00 to 18:00.',
    'Privacy Policy' => 'We keep your name and phone number only while we have your bicycle.',
] as $title => $text) {
    $pages[$title] = wp_insert_post([
        'post_type' => 'page', 'post_title' => $title, 'post_status' => 'publish',
        'post_date' => '2024-01-10 09:00:00', 'post_content' => paragraph($text),
    ]);
}
update_option('wp_page_for_privacy_policy', array_pop($pages));
$menu = wp_create_nav_menu('Main menu');
foreach ($pages as $page) {
    wp_update_nav_menu_item($menu, 0, [
        'menu-item-type' => 'post_type', 'menu-item-object' => 'page', 'menu-item-object-id' => $page, 'menu-item-status' => 'publish',
    ]);
}
set_theme_mod('nav_menu_locations', ['primary' => $menu]);

foreach ([
    [0, 'Jo Tennant', '1', 'This saved me on the towpath last week.'],
    [2, 'Ravi Desai', '1', 'Can I bring my daughter on a tag-along?'],
    [3, 'Bea Holm', '0', 'Will the box take a large greyhound?'],
    [1, 'Cheap Watches', 'spam', 'Best prices on watches.'],
] as $number => [$post, $name, $state, $text]) {
    wp_insert_comment([
        'comment_post_ID' => $posts[$post], 'comment_author' => $name, 'comment_approved' => $state, 'comment_content' => $text,
        'comment_author_email' => strtolower(strtok($name, ' ')) . '@example.test', 'comment_date' => "2024-04-1$number 12:00:00",
    ]);
}

foreach (['Shop front' => 0x2a6f97, 'Cargo bike' => 0xc8553d, 'Heron Lock' => 0x588157] as $title => $colour) {
    $file = wp_upload_dir('2024/03')['path'] . '/' . sanitize_title($title) . '.png';
    $image = imagecreatetruecolor(640, 480);
    imagefill($image, 0, 0, $colour);
    imagestring($image, 5, 270, 230, $title, 0xffffff);
    imagepng($image, $file);
    $id = wp_insert_attachment(['post_title' => $title, 'post_mime_type' => 'image/png', 'post_date' => '2024-03-01 09:00:00'], $file);
    wp_update_attachment_metadata($id, wp_generate_attachment_metadata($id, $file));
}

update_option('widget_block', [2 => ['content' => '<!-- wp:search /-->'], 3 => ['content' => '<!-- wp:latest-posts /-->'], '_multiwidget' => 1]);
// WordPress would otherwise rewrite these on the first request.
wp_get_custom_css_post();
foreach (['categories', 'text', 'rss'] as $widget) {
    update_option("widget_$widget", ['_multiwidget' => 1]);
}
update_option('sidebars_widgets', ['wp_inactive_widgets' => [], 'sidebar-1' => ['block-2', 'block-3'], 'array_version' => 3]);
$wpdb->query("UPDATE $wpdb->posts SET post_modified = post_date, post_modified_gmt = post_date");
