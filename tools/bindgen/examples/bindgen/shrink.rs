//! Takes out of the module what the compiler cannot know to be unused.

use std::collections::HashSet;

use walrus::ir::{Call, Instr, InstrLocId, Unreachable, Value, VisitorMut, dfs_pre_order_mut};
use walrus::{ConstExpr, Data, DataKind, FunctionId, Module};

/// The standard library's ways into a panic, none of which returns.
const PANICS: &[&str] = &[
    "]::panicking::",
    "core::panicking::assert_failed",
    "]::option::unwrap_failed",
    "]::option::expect_failed",
    "]::result::unwrap_failed",
    "]::slice::index::slice_index_fail",
    "]::str::slice_error_fail",
    "]::cell::panic_already_",
    "]::raw_vec::handle_error",
    "]::alloc::handle_alloc_error",
];

/// A panic in WASM words a message that nothing prints, and then traps. This traps at once. Every check stays.
pub fn trap_at_panics(module: &mut Module) {
    struct Trap(HashSet<FunctionId>);
    impl VisitorMut for Trap {
        fn visit_instr_mut(&mut self, instruction: &mut Instr, _: &mut InstrLocId) {
            if matches!(instruction, Instr::Call(Call { func }) if self.0.contains(func)) {
                *instruction = Unreachable {}.into();
            }
        }
    }
    let is_panic = |name: &str| {
        let is_of_library = ["core", "alloc"].iter().any(|library| name.starts_with(library));
        is_of_library && PANICS.iter().any(|part| name.contains(part))
    };
    let panics = module.funcs.iter().filter(|function| function.name.as_deref().is_some_and(is_panic));
    let mut trap = Trap(panics.map(|function| function.id()).collect());
    for (_, function) in module.funcs.iter_local_mut() {
        dfs_pre_order_mut(&mut trap, function, function.entry_block());
    }
}

/// encoding_rs picks its decoder at run time, so the linker keeps the tables of every legacy encoding. prowlens starts
/// each decoder as UTF-8, and a byte order mark can only turn that into UTF-16. Neither reads a table of `data`.
pub fn drop_legacy_encodings(module: &mut Module) {
    let mut image = Vec::new();
    let mut memory = None;
    let segments: Vec<_> = module.data.iter().map(Data::id).collect();
    for id in segments {
        let segment = module.data.get(id);
        let DataKind::Active { memory: owner, offset: ConstExpr::Value(Value::I32(start)) } = segment.kind else {
            continue;
        };
        if !segment.name.as_deref().is_some_and(|name| name.contains("11encoding_rs4data")) {
            let range = start as usize..start as usize + segment.value.len();
            image.resize(image.len().max(range.end), 0);
            image[range].copy_from_slice(&segment.value);
        }
        memory = Some(owner);
        module.memories.get_mut(owner).data_segments.remove(&id);
        module.data.delete(id);
    }
    // The linker was told to keep a segment for each symbol, for the sake of their names. One is smaller.
    let (Some(memory), Some(start)) = (memory, image.iter().position(|&byte| byte != 0)) else { return };
    let kind = DataKind::Active { memory, offset: ConstExpr::Value(Value::I32(start as i32)) };
    let merged = module.data.add(kind, image.split_off(start));
    module.memories.get_mut(memory).data_segments.insert(merged);
}
