use serde_json::json;

use super::Served;
use crate::{
    ask::CALLERS,
    model_server::{ModelServer, Step::Say},
    scratch::Scratch,
};

#[tokio::test]
async fn a_model_answers_over_http() {
    let (scratch, model) = (Scratch::new(), ModelServer::start(&[Say(CALLERS), Say("main does.")]));
    let served = Served::new(&scratch, &[("MODEL_NAME", "openai/small"), ("MODEL_BASE_URL", &model.url)]);
    let reply = served.answer("chat", json!({"repo": "shop", "msg": "Who calls total?"})).await;
    assert_eq!([&reply["response"], &reply["cypher_query"]], ["main does.", CALLERS]);
}
