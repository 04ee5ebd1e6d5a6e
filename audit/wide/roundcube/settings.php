<?php
// Reads a user's serialized preferences, and prints those that mere looking leaves alone.
$preferences = unserialize(trim(stream_get_contents(STDIN)) ?: 'a:0:{}', ['allowed_classes' => false]);
ksort($preferences);
foreach ($preferences as $name => $value) {
    if (!preg_match('/^(client_hash|message_sort_|message_threading|collapsed_|list_cols|layout)|search_mods$/', $name)) {
        echo $name, ' ', json_encode($value), "\n";
    }
}
