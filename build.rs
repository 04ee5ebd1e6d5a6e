//! Records where a system RocksDB lives, so that the binary finds it at run time.

fn main() {
    // Cargo would not otherwise notice a file that is added to the embedded web app.
    println!("cargo::rerun-if-changed=src/web/app");
    println!("cargo::rerun-if-env-changed=PKG_CONFIG_PATH");
    #[cfg(feature = "system-rocksdb")]
    if let Ok(folder) = pkg_config::get_variable("rocksdb", "libdir") {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{folder}");
    }
}
