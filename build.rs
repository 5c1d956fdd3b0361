//! Gives the Windows program its icon and its manifest.

fn main() {
    println!("cargo::rerun-if-changed=assets");
    #[cfg(feature = "editor")]
    if std::env::var_os("CARGO_CFG_WINDOWS").is_some() {
        let mut resources = winresource::WindowsResource::new();
        resources.set_icon("assets/skidpad.ico").set_manifest_file("assets/skidpad.manifest");
        resources.set("FileDescription", "Skidpad").set("ProductName", "Skidpad");
        if let Err(cause) = resources.compile() {
            println!("cargo::warning=the program will have no icon, because its resources cannot be compiled: {cause}");
        }
    }
}
