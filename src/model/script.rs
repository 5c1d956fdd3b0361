//! The scripts of damage zones, and the limits that they run within.

use rhai::{AST, Engine, packages::Package};

/// Far more than a damage rule needs, and over within a few milliseconds.
const MAX_OPERATIONS: u64 = 20_000;
const MAX_LENGTH: usize = 16_384;

/// An engine with arithmetic, strings, arrays and maps, and with no way to reach files, the clock or other code.
pub(crate) fn engine() -> Engine {
    let mut engine = Engine::new_raw();
    rhai::packages::StandardPackage::new().register_into_engine(&mut engine);
    engine
        .set_max_operations(MAX_OPERATIONS)
        .set_max_call_levels(16)
        .set_max_expr_depths(48, 48)
        .set_max_variables(256)
        .set_max_string_size(4096)
        .set_max_array_size(1024)
        .set_max_map_size(256)
        .disable_symbol("eval")
        // It would hold up the simulation, and count as one operation.
        .disable_symbol("sleep")
        .register_fn("sleep", |_: rhai::INT| ())
        .register_fn("sleep", |_: rhai::FLOAT| ());
    engine
}

/// The script ready to run, or why it cannot.
pub(super) fn compile(source: &str) -> Result<AST, String> {
    static ENGINE: std::sync::LazyLock<Engine> = std::sync::LazyLock::new(engine);
    if source.len() > MAX_LENGTH {
        return Err(format!("a script can be at most {MAX_LENGTH} bytes long"));
    }
    let script = ENGINE.compile(source).map_err(|fault| format!("the script does not compile: {fault}"))?;
    let takes = |name: &str, count| {
        script.iter_functions().all(|function| function.name != name || function.params.len() == count)
    };
    if takes("on_post_damage", 2) && takes("on_killed", 0) {
        Ok(script)
    } else {
        Err("write the script's functions as `fn on_post_damage(old_health, health)` and `fn on_killed()`".to_owned())
    }
}
