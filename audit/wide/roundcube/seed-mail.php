<?php
// Writes the messages of a JSON file into a Maildir. Usage: seed-mail.php JSON MAILDIR
[, $source, $maildir] = $argv;
$owner = 'Nora Whitlock <nora@example.test>';
$folders = json_decode(file_get_contents($source), true, flags: JSON_THROW_ON_ERROR);
$number = 0;
foreach ($folders as $folder => $messages) {
    $path = $folder === 'INBOX' ? $maildir : "$maildir/.$folder";
    foreach (['cur', 'new', 'tmp'] as $part) {
        mkdir("$path/$part", 0700, true);
    }
    foreach ($messages as $message) {
        $number++;
        $time = strtotime("$message[date] UTC");
        $message += ['from' => $owner, 'to' => $owner, 'flags' => 'S'];
        $content = "Content-Type: text/plain; charset=utf-8\n\n$message[body]\n";
        if (isset($message['files'])) {
            $content = "Content-Type: multipart/mixed; boundary=part\n\n--part\n$content";
            foreach ($message['files'] as $name => $text) {
                $content .= "--part\nContent-Type: text/csv\nContent-Disposition: attachment; filename=$name\n\n$text\n";
            }
            $content .= "--part--\n";
        }
        $file = "$path/cur/$time.M$number.seed:2,$message[flags]";
        $headers = "From: $message[from]\nTo: $message[to]\nSubject: $message[subject]\n"
            . 'Date: ' . gmdate('r', $time) . "\nMessage-ID: <$number@example.test>\nMIME-Version: 1.0\n";
        file_put_contents($file, $headers . $content);
        touch($file, $time);
    }
}
file_put_contents("$maildir/subscriptions", "V\t2\n\n" . implode("\n", array_keys($folders)) . "\n");
