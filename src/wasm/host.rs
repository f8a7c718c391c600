//! The web worker, as the host of a unit of work.

use super::to_json;
use crate::{
    pace::{Host, Pending},
    row,
};
use js_sys::{JSON, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortSignal, DedicatedWorkerGlobalScope, MessageChannel};

pub struct WorkerHost {
    /// The page's request, which each event names.
    pub request: u32,
    pub stop: AbortSignal,
}

impl Host for WorkerHost {
    fn publish(&self, event: &serde_json::Value) {
        let message = JSON::parse(&to_json(&row! { "id" => self.request, "event" => event.clone() }));
        let worker: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
        worker.post_message(&message.unwrap_throw()).unwrap_throw();
    }

    /// A message to oneself lets waiting ones in. A timer would do, but browsers slow those in background tabs.
    fn pause(&self) -> Pending<'_, bool> {
        Box::pin(async {
            let channel = MessageChannel::new().unwrap_throw();
            let arrival = Promise::new(&mut |resolve, _| channel.port1().set_onmessage(Some(&resolve)));
            channel.port2().post_message(&JsValue::NULL).unwrap_throw();
            _ = JsFuture::from(arrival).await;
            channel.port1().close();
            !self.stop.aborted()
        })
    }
}
