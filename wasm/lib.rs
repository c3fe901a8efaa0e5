//! The engine in WebAssembly. `worker.js` writes a request into its memory, and is sent the answers.

use std::cell::RefCell;
use std::time::Duration;

use hein::{Options, Service};

/// For the tree and the tables. With its scratch space the engine stays within a phone's means.
const MEMORY_MIB: &str = "48";

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn milliseconds() -> f64;
    safe fn send(line: *const u8, length: usize);
}

thread_local! {
    static REQUEST: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static SERVICE: Service = {
        hein::HOST_CLOCK.get_or_init(|| || Duration::from_secs_f64(milliseconds() / 1000.0));
        let mut options = Options::default();
        options.set("memory", MEMORY_MIB).expect("it is in range");
        Service::new(options).expect("it reads no file")
    };
}

/// Room for the next request.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    REQUEST.with_borrow_mut(|request| {
        *request = vec![0; length];
        request.as_mut_ptr()
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn answer() {
    SERVICE.with(|service| {
        service.answer(&REQUEST.take(), &|| true, &|line| send(line.as_ptr(), line.len()))
    });
}
