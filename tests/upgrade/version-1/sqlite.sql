CREATE TABLE workspaces (digest TEXT PRIMARY KEY, stored BIGINT NOT NULL, files TEXT NOT NULL);
INSERT INTO workspaces VALUES ('88707105394f3cd008d4ef62e68c3283', 1798885900554, '{"world.json":"{\n  \"modelTemplates\": [\n    {\n      \"id\": \"luna\",\n      \"baseUrl\": \"http://models.invalid/v1\",\n      \"model\": \"luna\",\n      \"inputPerMtok\": 1,\n      \"outputPerMtok\": 2\n    },\n    {\n      \"id\": \"ix\",\n      \"baseUrl\": \"http://models.invalid/v1\",\n      \"model\": \"ix\",\n      \"inputPerMtok\": 1,\n      \"outputPerMtok\": 2\n    },\n    {\n      \"id\": \"zari\",\n      \"baseUrl\": \"http://models.invalid/v1\",\n      \"model\": \"zari\",\n      \"inputPerMtok\": 1,\n      \"outputPerMtok\": 2\n    }\n  ],\n  \"agents\": [\n    {\n      \"id\": \"luna\",\n      \"name\": \"Luna\",\n      \"modelTemplateId\": \"luna\",\n      \"connectedAgents\": [\n        \"desk\",\n        \"ix\",\n        \"zari\"\n      ],\n      \"workDir\": \"work\",\n      \"enabledTools\": [\n        \"run\",\n        \"blackboard\",\n        \"room_log\"\n      ],\n      \"sandbox\": false,\n      \"planReview\": true\n    },\n    {\n      \"id\": \"ix\",\n      \"name\": \"Ix\",\n      \"modelTemplateId\": \"ix\"\n    },\n    {\n      \"id\": \"zari\",\n      \"name\": \"Zari\",\n      \"modelTemplateId\": \"zari\"\n    }\n  ],\n  \"judges\": [\n    {\n      \"id\": \"desk\",\n      \"name\": \"Desk\"\n    }\n  ],\n  \"dailyTokenBudget\": 1000000,\n  \"answerReview\": {}\n}\n","judges/desk/judge.toml":"[questions.topic]\ntype = \"choice\"\nask = \"What is `message` about?\"\noptions = { billing = \"Invoices and refunds\", outage = \"Something is down\", both = \"Each of those\", other = \"Neither\" }\n\n[questions.angry]\ntype = \"noul\"\nask = \"Is the sender angry?\"\ntrue_if = \"They complain or threaten to leave\"\nfalse_if = \"They are calm\"\n\n[[rules]]\nwhen = \"angry >= 0.8\"\ndo = \"return\"\nnote = \"A person should answer this one.\"\n\n[[rules]]\nwhen = \"topic == billing\"\nto = [\"ix\"]\n\n[[rules]]\nwhen = \"topic == outage\"\nto = [\"zari\"]\n\n[[rules]]\nwhen = \"topic == both\"\nto = [\"ix\", \"zari\"]\n\n[otherwise]\ndo = \"return\"\n"}');
CREATE TABLE requests (
    n INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    conversation TEXT NOT NULL,
    created BIGINT NOT NULL,
    origin TEXT NOT NULL,
    owner TEXT NOT NULL,
    workspace TEXT NOT NULL,
    idempotency_key TEXT,
    result TEXT,
    submission TEXT NOT NULL
  );
INSERT INTO requests VALUES (1, '0myea7w96001cc5d72', 'room', 1798885900554, 'daemon', 'c1f8055e16c0', '88707105394f3cd008d4ef62e68c3283', null, '{"request":"0myea7w96001cc5d72","conversation":"room","status":"answered","answer":"ix answers$text:村\u0000🏡\n[From Ix]\nA long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. ","from":"luna","routes":[{"caller":"luna","judge":"desk","rule":2,"outcome":"routed","to":["ix"],"verdict":"[Judgment: Desk → topic=billing(0.85) angry=0.10]"}],"partial":false,"truncated":false,"usage":{"inputTokens":150,"cachedTokens":0,"outputTokens":15,"spend":210,"decisionTokens":880,"cost":0.0002136},"review":{"status":"finished","agent":"luna","turn":"0","answerDigest":"ce1b5ea21fe713bc65fc5730a64b13a50264f641d02fb48fc9242c7d57aa5144","calls":["call_2_0"],"questions":[{"question":"request_fit","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"grounding","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"verification","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}}],"reason":"no_findings"}}', '{"message":"routed $text:村\u0000🏡\n[From Ix]\nA long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. ","conversation":"room","to":"luna"}');
INSERT INTO requests VALUES (2, '0myea7we9002cc5d72', 'room', 1798885900737, 'daemon', 'c1f8055e16c0', '88707105394f3cd008d4ef62e68c3283', null, '{"request":"0myea7we9002cc5d72","conversation":"room","status":"answered","answer":"Wrote plan.","from":"luna","routes":[],"partial":false,"truncated":false,"usage":{"inputTokens":100,"cachedTokens":0,"outputTokens":10,"spend":140,"decisionTokens":440,"cost":0.0001368},"review":{"status":"finished","agent":"luna","turn":"0","answerDigest":"1a81fa4e02164ef3fa0da73515891d85220dd4c3ff43947fe4a51986e5942a25","calls":["call_4_0"],"questions":[{"question":"request_fit","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"grounding","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"verification","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}}],"reason":"no_findings"}}', '{"message":"noted","conversation":"room","to":"luna"}');
INSERT INTO requests VALUES (3, '0myea7wf7003cc5d72', 'room', 1798885900771, 'daemon', 'c1f8055e16c0', '88707105394f3cd008d4ef62e68c3283', null, '{"request":"0myea7wf7003cc5d72","conversation":"room","status":"answered","answer":"zari answers","from":"zari","routes":[],"partial":false,"truncated":false,"usage":{"inputTokens":100,"cachedTokens":0,"outputTokens":10,"spend":140,"decisionTokens":440,"cost":0.0001368},"review":{"status":"finished","agent":"zari","turn":"0.1.0.0","answerDigest":"4fa91cc6dfbc0443db72bc40f6297744f29f29d07da3bcc2b60887e6a1cd60e7","calls":[],"questions":[{"question":"request_fit","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"grounding","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"verification","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}}],"reason":"no_findings"}}', '{"message":"transferred","conversation":"room","to":"luna"}');
INSERT INTO requests VALUES (4, '0myea7ws7004cc5d72', 'room', 1798885901239, 'daemon', 'c1f8055e16c0', '88707105394f3cd008d4ef62e68c3283', null, '{"request":"0myea7ws7004cc5d72","conversation":"room","status":"answered","answer":"## ix (Ix)\nix answers\n\n## zari (Zari)\nzari answers","from":"luna","routes":[{"caller":"luna","judge":"desk","rule":4,"outcome":"fanned","to":["ix","zari"],"verdict":"[Judgment: Desk → topic=both(0.85) angry=0.10]"}],"partial":false,"truncated":false,"usage":{"inputTokens":200,"cachedTokens":0,"outputTokens":20,"spend":280,"decisionTokens":880,"cost":0.0002736},"review":{"status":"finished","agent":"luna","turn":"0","answerDigest":"be4b3d9e46bc7bcf528cb10a6d8d949dc4a0568225f3d14eeeb3393ee7ea09ce","calls":["call_8_0"],"questions":[{"question":"request_fit","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"grounding","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"verification","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}}],"reason":"no_findings"}}', '{"message":"fanned","conversation":"room","to":"luna"}');
INSERT INTO requests VALUES (5, '0myea7wun005cc5d72', '0myea7wun005cc5d72', 1798885901327, 'daemon', 'c1f8055e16c0', '88707105394f3cd008d4ef62e68c3283', 'key', '{"request":"0myea7wun005cc5d72","conversation":"0myea7wun005cc5d72","status":"answered","answer":"luna answers","from":"luna","routes":[],"partial":false,"truncated":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5,"spend":70,"decisionTokens":440,"cost":0.0000768},"review":{"status":"finished","agent":"luna","turn":"0","answerDigest":"0b0124784ed2c553df369605fe6dff2dde43410770ec359e4fef91f4fd68638e","calls":[],"questions":[{"question":"request_fit","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"grounding","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"verification","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}}],"reason":"no_findings"}}', '{"message":"keyed","idempotencyKey":"key","to":"luna"}');
INSERT INTO requests VALUES (6, '0myea7wvr006cc5d72', '0myea7wvr006cc5d72', 1798885901367, 'daemon', 'c1f8055e16c0', '88707105394f3cd008d4ef62e68c3283', null, '{"request":"0myea7wvr006cc5d72","conversation":"0myea7wvr006cc5d72","status":"answered","answer":"Refused: this needs a person''s approval, and nobody is here to give it. They can allow it later with `village approvals allow 07200eaa22`.","from":"luna","routes":[],"partial":false,"truncated":false,"usage":{"inputTokens":100,"cachedTokens":0,"outputTokens":10,"spend":140,"decisionTokens":440,"cost":0.0001368},"review":{"status":"finished","agent":"luna","turn":"0","answerDigest":"07755b1e06946e8e723ccb1d40329fdc018d6249ced07a26f38a62c1dae881f5","calls":["call_2_0"],"questions":[{"question":"request_fit","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"grounding","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"verification","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}}],"reason":"no_findings"}}', '{"message":"echoed pending","to":"luna"}');
INSERT INTO requests VALUES (7, '0myea7wxe007cc5d72', '0myea7wxe007cc5d72', 1798885901426, 'daemon', 'c1f8055e16c0', '88707105394f3cd008d4ef62e68c3283', null, '{"request":"0myea7wxe007cc5d72","conversation":"0myea7wxe007cc5d72","status":"answered","answer":"Refused: this needs a person''s approval, and nobody is here to give it. They can allow it later with `village approvals allow bcaa25ab09`.","from":"luna","routes":[],"partial":false,"truncated":false,"usage":{"inputTokens":100,"cachedTokens":0,"outputTokens":10,"spend":140,"decisionTokens":440,"cost":0.0001368},"review":{"status":"finished","agent":"luna","turn":"0","answerDigest":"d96ad84a51e52f99675beee908231b904997b19102f3e6da18f01bd6a6dcc368","calls":["call_2_0"],"questions":[{"question":"request_fit","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"grounding","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"verification","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}}],"reason":"no_findings"}}', '{"message":"echoed once","to":"luna"}');
INSERT INTO requests VALUES (8, '0myea7wys008cc5d72', '0myea7wys008cc5d72', 1798885901476, 'daemon', 'c1f8055e16c0', '88707105394f3cd008d4ef62e68c3283', null, '{"request":"0myea7wys008cc5d72","conversation":"0myea7wys008cc5d72","status":"answered","answer":"Refused: this needs a person''s approval, and nobody is here to give it. They can allow it later with `village approvals allow 8d255104ff`.","from":"luna","routes":[],"partial":false,"truncated":false,"usage":{"inputTokens":100,"cachedTokens":0,"outputTokens":10,"spend":140,"decisionTokens":440,"cost":0.0001368},"review":{"status":"finished","agent":"luna","turn":"0","answerDigest":"3ef003febb64c02bc13c93cc25446d271ffc9d4c3113fc8f8fbdb301fca7a284","calls":["call_2_0"],"questions":[{"question":"request_fit","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"grounding","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"verification","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}}],"reason":"no_findings"}}', '{"message":"echoed always","to":"luna"}');
INSERT INTO requests VALUES (9, '0myea7wzt009cc5d72', '0myea7wzt009cc5d72', 1798885901513, 'daemon', 'c1f8055e16c0', '88707105394f3cd008d4ef62e68c3283', null, '{"request":"0myea7wzt009cc5d72","conversation":"0myea7wzt009cc5d72","status":"answered","answer":"Refused: this needs a person''s approval, and nobody is here to give it. They can allow it later with `village approvals allow 2ced90fd1f`.","from":"luna","routes":[],"partial":false,"truncated":false,"usage":{"inputTokens":100,"cachedTokens":0,"outputTokens":10,"spend":140,"decisionTokens":440,"cost":0.0001368},"review":{"status":"finished","agent":"luna","turn":"0","answerDigest":"e3439a3fd84a8061b2638bb7b99673d45fbf0033c6043057c48c104fc804ab67","calls":["call_2_0"],"questions":[{"question":"request_fit","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"grounding","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"verification","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}}],"reason":"no_findings"}}', '{"message":"effect","to":"luna"}');
INSERT INTO requests VALUES (10, '0myea7x1t00acc5d72', '0myea7x1t00acc5d72', 1798885901585, 'daemon', 'c1f8055e16c0', '88707105394f3cd008d4ef62e68c3283', null, null, '{"message":"recalled stall luna","to":"luna"}');
INSERT INTO requests VALUES (11, '0myea7x2f00bcc5d72', '0myea7x2f00bcc5d72', 1798885901607, 'daemon', 'c1f8055e16c0', '88707105394f3cd008d4ef62e68c3283', null, null, '{"message":"delegated stall ix","to":"luna"}');
INSERT INTO requests VALUES (12, '0myea7x3400ccc5d72', '0myea7x3400ccc5d72', 1798885901632, 'daemon', 'c1f8055e16c0', '88707105394f3cd008d4ef62e68c3283', null, null, '{"message":"fanned stall zari","to":"luna"}');
INSERT INTO requests VALUES (13, '0myea7x4500dcc5d72', '0myea7x4500dcc5d72', 1798885901669, 'daemon', 'c1f8055e16c0', '88707105394f3cd008d4ef62e68c3283', null, null, '{"message":"transferred stall zari","to":"luna"}');
INSERT INTO requests VALUES (14, '0myea7x6600ecc5d72', '0myea7x6600ecc5d72', 1798885901742, 'daemon', 'c1f8055e16c0', '88707105394f3cd008d4ef62e68c3283', null, null, '{"message":"planned","attended":true,"to":"luna"}');
INSERT INTO requests VALUES (15, '0myea7xi50012ceffd', '0myea7xi50012ceffd', 1798885902173, 'direct', 'b75badb2f7a9', '88707105394f3cd008d4ef62e68c3283', null, null, '{"to":"luna","message":"effect","requireComplete":false}');
CREATE INDEX requests_unfinished ON requests (conversation) WHERE result IS NULL;
CREATE INDEX requests_named ON requests (conversation) WHERE conversation <> id;
CREATE UNIQUE INDEX requests_keyed ON requests (idempotency_key) WHERE idempotency_key IS NOT NULL;
CREATE TABLE cancellations (request TEXT PRIMARY KEY);
CREATE TABLE entries (
    request TEXT NOT NULL, seq INTEGER NOT NULL, step TEXT NOT NULL, kind TEXT NOT NULL, value TEXT NOT NULL,
    PRIMARY KEY (request, seq)
  );
INSERT INTO entries VALUES ('0myea7w96001cc5d72', 1, '', 'events', '{"event":"request start","to":"luna","chars":508,"time":1798885900555,"request":"0myea7w96001cc5d72","step":"0","seq":1}
');
INSERT INTO entries VALUES ('0myea7w96001cc5d72', 2, '0', 'admitted', '{"delivery":{"step":"0","hop":0,"to":"luna","body":"routed $text:村\u0000🏡\n[From Ix]\nA long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. ","via":"ask","answers":"user"},"place":1}');
INSERT INTO entries VALUES ('0myea7w96001cc5d72', 3, '', 'events', '{"event":"turn start","agent":"luna","hop":0,"from":"user","chars":508,"time":1798885900567,"request":"0myea7w96001cc5d72","step":"0","seq":3}
');
INSERT INTO entries VALUES ('0myea7w96001cc5d72', 4, '', 'events', '{"event":"model","agent":"luna","model":"luna","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":36,"time":1798885900625,"request":"0myea7w96001cc5d72","step":"0.1","seq":4}
');
INSERT INTO entries VALUES ('0myea7w96001cc5d72', 5, '0.1', 'reply', '{"message":{"role":"assistant","text":"","calls":[{"id":"call_2_0","name":"judge_desk","arguments":"{\"message\":\"$text:村\\u0000🏡\\n[From Ix]\\nA long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. \"}"}]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}');
INSERT INTO entries VALUES ('0myea7w96001cc5d72', 7, '0.1.0', 'decision', '{"decided":true,"answers":[{"question":"topic","p":0.85,"margin":0.8,"probabilities":[0.85,0.05,0.05,0.05],"type":"choice","value":"billing","confidence":0.85},{"question":"angry","type":"noul","value":0.1}],"inputTokens":400,"outputTokens":40}');
INSERT INTO entries VALUES ('0myea7w96001cc5d72', 8, '0.1.0', 'route', '{"caller":"luna","judge":"desk","rule":2,"outcome":"routed","to":["ix"],"verdict":"[Judgment: Desk → topic=billing(0.85) angry=0.10]"}');
INSERT INTO entries VALUES ('0myea7w96001cc5d72', 10, '0.1.0.0', 'admitted', '{"delivery":{"step":"0.1.0.0","from":"luna","to":"ix","body":"$text:村\u0000🏡\n[From Ix]\nA long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. \n\n[Judgment: Desk → topic=billing(0.85) angry=0.10]","hop":1,"via":"judge","answers":"sender"},"place":2}');
INSERT INTO entries VALUES ('0myea7w96001cc5d72', 11, '', 'events', '{"event":"decision","by":"desk","ok":true,"input_tokens":400,"output_tokens":40,"cost":0.0000168,"elapsed_ms":8,"time":1798885900636,"request":"0myea7w96001cc5d72","step":"0.1.0","seq":6}
{"event":"judge","caller":"luna","judge":"desk","rule":2,"outcome":"routed","answers":"topic:billing/0.85/0.80,angry:0.10","to":["ix"],"input_tokens":400,"output_tokens":40,"time":1798885900636,"request":"0myea7w96001cc5d72","step":"0.1.0","seq":9}
{"event":"turn start","agent":"ix","hop":1,"from":"luna","chars":552,"time":1798885900637,"request":"0myea7w96001cc5d72","step":"0.1.0.0","seq":11}
');
INSERT INTO entries VALUES ('0myea7w96001cc5d72', 12, '', 'events', '{"event":"model","agent":"ix","model":"ix","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":2,"time":1798885900639,"request":"0myea7w96001cc5d72","step":"0.1.0.0.1","seq":12}
');
INSERT INTO entries VALUES ('0myea7w96001cc5d72', 13, '0.1.0.0.1', 'reply', '{"message":{"role":"assistant","text":"ix answers$text:村\u0000🏡\n[From Ix]\nA long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. ","calls":[]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}');
INSERT INTO entries VALUES ('0myea7w96001cc5d72', 14, '0.1.0.0', 'end', '{"status":"answered","from":"ix","text":"ix answers$text:村\u0000🏡\n[From Ix]\nA long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. "}');
INSERT INTO entries VALUES ('0myea7w96001cc5d72', 17, '0.1.0', 'result', '{"ok":true,"text":"ix answers$text:村\u0000🏡\n[From Ix]\nA long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. "}');
INSERT INTO entries VALUES ('0myea7w96001cc5d72', 18, '', 'events', '{"event":"reply","agent":"ix","to":"luna","hop":1,"chars":511,"time":1798885900640,"request":"0myea7w96001cc5d72","step":"0.1.0.0","seq":15}
{"event":"turn","agent":"ix","rounds":1,"stop":"reply","prompt":50,"cached":0,"total":55,"time":1798885900640,"request":"0myea7w96001cc5d72","step":"0.1.0.0","seq":16}
{"event":"tool","agent":"luna","round":1,"name":"judge_desk","ok":true,"args_chars":522,"body_chars":511,"time":1798885900640,"request":"0myea7w96001cc5d72","step":"0.1.0","seq":18}
');
INSERT INTO entries VALUES ('0myea7w96001cc5d72', 19, '', 'events', '{"event":"model","agent":"luna","model":"luna","round":2,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":3,"time":1798885900644,"request":"0myea7w96001cc5d72","step":"0.2","seq":19}
');
INSERT INTO entries VALUES ('0myea7w96001cc5d72', 20, '0.2', 'reply', '{"message":{"role":"assistant","text":"ix answers$text:村\u0000🏡\n[From Ix]\nA long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. ","calls":[]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}');
INSERT INTO entries VALUES ('0myea7w96001cc5d72', 21, '0', 'end', '{"status":"answered","from":"luna","text":"ix answers$text:村\u0000🏡\n[From Ix]\nA long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. "}');
INSERT INTO entries VALUES ('0myea7w96001cc5d72', 23, '', 'events', '{"event":"reply","agent":"luna","to":"user","hop":0,"chars":511,"time":1798885900644,"request":"0myea7w96001cc5d72","step":"0","seq":22}
{"event":"turn","agent":"luna","rounds":2,"stop":"reply","prompt":100,"cached":0,"total":110,"time":1798885900644,"request":"0myea7w96001cc5d72","step":"0","seq":23}
');
INSERT INTO entries VALUES ('0myea7w96001cc5d72', 24, '1.0', 'review', '{"status":"evaluating","agent":"luna","turn":"0","answerDigest":"ce1b5ea21fe713bc65fc5730a64b13a50264f641d02fb48fc9242c7d57aa5144","calls":["call_2_0"],"questions":[]}');
INSERT INTO entries VALUES ('0myea7w96001cc5d72', 25, '', 'events', '{"event":"review","agent":"luna","status":"evaluating","findings":[],"time":1798885900676,"request":"0myea7w96001cc5d72","step":"1.0","seq":25}
');
INSERT INTO entries VALUES ('0myea7w96001cc5d72', 27, '1.0.0', 'decision', '{"decided":true,"answers":[{"question":"request_fit","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1},{"question":"grounding","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1},{"question":"verification","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1}],"inputTokens":400,"outputTokens":40}');
INSERT INTO entries VALUES ('0myea7w96001cc5d72', 28, '1', 'review', '{"status":"finished","agent":"luna","turn":"0","answerDigest":"ce1b5ea21fe713bc65fc5730a64b13a50264f641d02fb48fc9242c7d57aa5144","calls":["call_2_0"],"questions":[{"question":"request_fit","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"grounding","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"verification","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}}],"reason":"no_findings"}');
INSERT INTO entries VALUES ('0myea7w96001cc5d72', 30, '', 'events', '{"event":"decision","by":"review","ok":true,"input_tokens":400,"output_tokens":40,"cost":0.0000168,"elapsed_ms":11,"time":1798885900708,"request":"0myea7w96001cc5d72","step":"1.0.0","seq":26}
{"event":"review","agent":"luna","status":"finished","reason":"no_findings","findings":[],"time":1798885900709,"request":"0myea7w96001cc5d72","step":"1","seq":29}
{"event":"request end","status":"answered","elapsed_ms":155,"time":1798885900709,"request":"0myea7w96001cc5d72","step":"0","seq":30}
');
INSERT INTO entries VALUES ('0myea7we9002cc5d72', 1, '', 'events', '{"event":"request start","to":"luna","chars":5,"time":1798885900737,"request":"0myea7we9002cc5d72","step":"0","seq":1}
');
INSERT INTO entries VALUES ('0myea7we9002cc5d72', 2, '0', 'admitted', '{"delivery":{"step":"0","hop":0,"to":"luna","body":"noted","via":"ask","answers":"user"},"place":1}');
INSERT INTO entries VALUES ('0myea7we9002cc5d72', 3, '', 'events', '{"event":"turn start","agent":"luna","hop":0,"from":"user","chars":5,"time":1798885900740,"request":"0myea7we9002cc5d72","step":"0","seq":3}
');
INSERT INTO entries VALUES ('0myea7we9002cc5d72', 4, '', 'events', '{"event":"model","agent":"luna","model":"luna","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":3,"time":1798885900743,"request":"0myea7we9002cc5d72","step":"0.1","seq":4}
');
INSERT INTO entries VALUES ('0myea7we9002cc5d72', 5, '0.1', 'reply', '{"message":{"role":"assistant","text":"","calls":[{"id":"call_4_0","name":"blackboard","arguments":"{\"op\":\"write\",\"name\":\"plan\",\"content\":\"Go north\"}"}]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}');
INSERT INTO entries VALUES ('0myea7we9002cc5d72', 6, '0.1.0', 'result', '{"ok":true,"text":"Wrote plan."}');
INSERT INTO entries VALUES ('0myea7we9002cc5d72', 7, '', 'events', '{"event":"tool","agent":"luna","round":1,"name":"blackboard","ok":true,"args_chars":49,"body_chars":11,"time":1798885900744,"request":"0myea7we9002cc5d72","step":"0.1.0","seq":7}
');
INSERT INTO entries VALUES ('0myea7we9002cc5d72', 8, '', 'events', '{"event":"model","agent":"luna","model":"luna","round":2,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":6,"time":1798885900751,"request":"0myea7we9002cc5d72","step":"0.2","seq":8}
');
INSERT INTO entries VALUES ('0myea7we9002cc5d72', 9, '0.2', 'reply', '{"message":{"role":"assistant","text":"Wrote plan.","calls":[]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}');
INSERT INTO entries VALUES ('0myea7we9002cc5d72', 10, '0', 'end', '{"status":"answered","from":"luna","text":"Wrote plan."}');
INSERT INTO entries VALUES ('0myea7we9002cc5d72', 12, '', 'events', '{"event":"reply","agent":"luna","to":"user","hop":0,"chars":11,"time":1798885900751,"request":"0myea7we9002cc5d72","step":"0","seq":11}
{"event":"turn","agent":"luna","rounds":2,"stop":"reply","prompt":100,"cached":0,"total":110,"time":1798885900751,"request":"0myea7we9002cc5d72","step":"0","seq":12}
');
INSERT INTO entries VALUES ('0myea7we9002cc5d72', 13, '1.0', 'review', '{"status":"evaluating","agent":"luna","turn":"0","answerDigest":"1a81fa4e02164ef3fa0da73515891d85220dd4c3ff43947fe4a51986e5942a25","calls":["call_4_0"],"questions":[]}');
INSERT INTO entries VALUES ('0myea7we9002cc5d72', 14, '', 'events', '{"event":"review","agent":"luna","status":"evaluating","findings":[],"time":1798885900757,"request":"0myea7we9002cc5d72","step":"1.0","seq":14}
');
INSERT INTO entries VALUES ('0myea7we9002cc5d72', 16, '1.0.0', 'decision', '{"decided":true,"answers":[{"question":"request_fit","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1},{"question":"grounding","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1},{"question":"verification","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1}],"inputTokens":400,"outputTokens":40}');
INSERT INTO entries VALUES ('0myea7we9002cc5d72', 17, '1', 'review', '{"status":"finished","agent":"luna","turn":"0","answerDigest":"1a81fa4e02164ef3fa0da73515891d85220dd4c3ff43947fe4a51986e5942a25","calls":["call_4_0"],"questions":[{"question":"request_fit","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"grounding","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"verification","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}}],"reason":"no_findings"}');
INSERT INTO entries VALUES ('0myea7we9002cc5d72', 19, '', 'events', '{"event":"decision","by":"review","ok":true,"input_tokens":400,"output_tokens":40,"cost":0.0000168,"elapsed_ms":1,"time":1798885900762,"request":"0myea7we9002cc5d72","step":"1.0.0","seq":15}
{"event":"review","agent":"luna","status":"finished","reason":"no_findings","findings":[],"time":1798885900762,"request":"0myea7we9002cc5d72","step":"1","seq":18}
{"event":"request end","status":"answered","elapsed_ms":28,"time":1798885900765,"request":"0myea7we9002cc5d72","step":"0","seq":19}
');
INSERT INTO entries VALUES ('0myea7wf7003cc5d72', 1, '', 'events', '{"event":"request start","to":"luna","chars":11,"time":1798885900771,"request":"0myea7wf7003cc5d72","step":"0","seq":1}
');
INSERT INTO entries VALUES ('0myea7wf7003cc5d72', 2, '0', 'admitted', '{"delivery":{"step":"0","hop":0,"to":"luna","body":"transferred","via":"ask","answers":"user"},"place":1}');
INSERT INTO entries VALUES ('0myea7wf7003cc5d72', 3, '', 'events', '{"event":"turn start","agent":"luna","hop":0,"from":"user","chars":11,"time":1798885900775,"request":"0myea7wf7003cc5d72","step":"0","seq":3}
');
INSERT INTO entries VALUES ('0myea7wf7003cc5d72', 4, '', 'events', '{"event":"model","agent":"luna","model":"luna","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":7,"time":1798885900783,"request":"0myea7wf7003cc5d72","step":"0.1","seq":4}
');
INSERT INTO entries VALUES ('0myea7wf7003cc5d72', 5, '0.1', 'reply', '{"message":{"role":"assistant","text":"","calls":[{"id":"call_6_0","name":"transfer_to_zari","arguments":"{\"message\":\"transferred\"}"}]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}');
INSERT INTO entries VALUES ('0myea7wf7003cc5d72', 6, '0.1.0.0', 'admitted', '{"delivery":{"step":"0.1.0.0","from":"luna","to":"zari","body":"transferred","hop":1,"via":"transfer","answers":"user"},"place":2}');
INSERT INTO entries VALUES ('0myea7wf7003cc5d72', 7, '0.1.0', 'result', '{"ok":true,"text":"Transferred to Zari."}');
INSERT INTO entries VALUES ('0myea7wf7003cc5d72', 9, '0', 'end', '{"status":"transferred","next":{"step":"0.1.0.0","from":"luna","to":"zari","body":"transferred","hop":1,"via":"transfer","answers":"user"}}');
INSERT INTO entries VALUES ('0myea7wf7003cc5d72', 12, '', 'events', '{"event":"tool","agent":"luna","round":1,"name":"transfer_to_zari","ok":true,"args_chars":25,"body_chars":20,"time":1798885900784,"request":"0myea7wf7003cc5d72","step":"0.1.0","seq":8}
{"event":"handoff","agent":"luna","to":"zari","hop":1,"time":1798885900784,"request":"0myea7wf7003cc5d72","step":"0","seq":10}
{"event":"turn","agent":"luna","rounds":1,"stop":"transfer","prompt":50,"cached":0,"total":55,"time":1798885900784,"request":"0myea7wf7003cc5d72","step":"0","seq":11}
{"event":"turn start","agent":"zari","hop":1,"from":"luna","chars":11,"time":1798885900784,"request":"0myea7wf7003cc5d72","step":"0.1.0.0","seq":12}
');
INSERT INTO entries VALUES ('0myea7wf7003cc5d72', 13, '', 'events', '{"event":"model","agent":"zari","model":"zari","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":7,"time":1798885900791,"request":"0myea7wf7003cc5d72","step":"0.1.0.0.1","seq":13}
');
INSERT INTO entries VALUES ('0myea7wf7003cc5d72', 14, '0.1.0.0.1', 'reply', '{"message":{"role":"assistant","text":"zari answers","calls":[]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}');
INSERT INTO entries VALUES ('0myea7wf7003cc5d72', 15, '0.1.0.0', 'end', '{"status":"answered","from":"zari","text":"zari answers"}');
INSERT INTO entries VALUES ('0myea7wf7003cc5d72', 17, '', 'events', '{"event":"reply","agent":"zari","to":"user","hop":1,"chars":12,"time":1798885900792,"request":"0myea7wf7003cc5d72","step":"0.1.0.0","seq":16}
{"event":"turn","agent":"zari","rounds":1,"stop":"reply","prompt":50,"cached":0,"total":55,"time":1798885900792,"request":"0myea7wf7003cc5d72","step":"0.1.0.0","seq":17}
');
INSERT INTO entries VALUES ('0myea7wf7003cc5d72', 18, '1.0', 'review', '{"status":"evaluating","agent":"zari","turn":"0.1.0.0","answerDigest":"4fa91cc6dfbc0443db72bc40f6297744f29f29d07da3bcc2b60887e6a1cd60e7","calls":[],"questions":[]}');
INSERT INTO entries VALUES ('0myea7wf7003cc5d72', 19, '', 'events', '{"event":"review","agent":"zari","status":"evaluating","findings":[],"time":1798885900792,"request":"0myea7wf7003cc5d72","step":"1.0","seq":19}
');
INSERT INTO entries VALUES ('0myea7wf7003cc5d72', 21, '1.0.0', 'decision', '{"decided":true,"answers":[{"question":"request_fit","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1},{"question":"grounding","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1},{"question":"verification","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1}],"inputTokens":400,"outputTokens":40}');
INSERT INTO entries VALUES ('0myea7wf7003cc5d72', 22, '1', 'review', '{"status":"finished","agent":"zari","turn":"0.1.0.0","answerDigest":"4fa91cc6dfbc0443db72bc40f6297744f29f29d07da3bcc2b60887e6a1cd60e7","calls":[],"questions":[{"question":"request_fit","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"grounding","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"verification","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}}],"reason":"no_findings"}');
INSERT INTO entries VALUES ('0myea7wf7003cc5d72', 24, '', 'events', '{"event":"decision","by":"review","ok":true,"input_tokens":400,"output_tokens":40,"cost":0.0000168,"elapsed_ms":6,"time":1798885900799,"request":"0myea7wf7003cc5d72","step":"1.0.0","seq":20}
{"event":"review","agent":"zari","status":"finished","reason":"no_findings","findings":[],"time":1798885900799,"request":"0myea7wf7003cc5d72","step":"1","seq":23}
{"event":"request end","status":"answered","elapsed_ms":30,"time":1798885900801,"request":"0myea7wf7003cc5d72","step":"0","seq":24}
');
INSERT INTO entries VALUES ('0myea7ws7004cc5d72', 1, '', 'events', '{"event":"request start","to":"luna","chars":6,"time":1798885901239,"request":"0myea7ws7004cc5d72","step":"0","seq":1}
');
INSERT INTO entries VALUES ('0myea7ws7004cc5d72', 2, '0', 'admitted', '{"delivery":{"step":"0","hop":0,"to":"luna","body":"fanned","via":"ask","answers":"user"},"place":1}');
INSERT INTO entries VALUES ('0myea7ws7004cc5d72', 3, '', 'events', '{"event":"turn start","agent":"luna","hop":0,"from":"user","chars":6,"time":1798885901247,"request":"0myea7ws7004cc5d72","step":"0","seq":3}
');
INSERT INTO entries VALUES ('0myea7ws7004cc5d72', 4, '', 'events', '{"event":"model","agent":"luna","model":"luna","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":2,"time":1798885901257,"request":"0myea7ws7004cc5d72","step":"0.1","seq":4}
');
INSERT INTO entries VALUES ('0myea7ws7004cc5d72', 5, '0.1', 'reply', '{"message":{"role":"assistant","text":"","calls":[{"id":"call_8_0","name":"judge_desk","arguments":"{\"message\":\"fanned\"}"}]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}');
INSERT INTO entries VALUES ('0myea7ws7004cc5d72', 7, '0.1.0', 'decision', '{"decided":true,"answers":[{"question":"topic","p":0.85,"margin":0.8,"probabilities":[0.05,0.05,0.85,0.05],"type":"choice","value":"both","confidence":0.85},{"question":"angry","type":"noul","value":0.1}],"inputTokens":400,"outputTokens":40}');
INSERT INTO entries VALUES ('0myea7ws7004cc5d72', 8, '0.1.0', 'route', '{"caller":"luna","judge":"desk","rule":4,"outcome":"fanned","to":["ix","zari"],"verdict":"[Judgment: Desk → topic=both(0.85) angry=0.10]"}');
INSERT INTO entries VALUES ('0myea7ws7004cc5d72', 10, '0.1.0.0', 'admitted', '{"delivery":{"step":"0.1.0.0","from":"luna","to":"ix","body":"fanned\n\n[Judgment: Desk → topic=both(0.85) angry=0.10]","hop":1,"via":"judge","answers":"sender"},"place":2}');
INSERT INTO entries VALUES ('0myea7ws7004cc5d72', 12, '0.1.0.1', 'admitted', '{"delivery":{"step":"0.1.0.1","from":"luna","to":"zari","body":"fanned\n\n[Judgment: Desk → topic=both(0.85) angry=0.10]","hop":1,"via":"judge","answers":"sender"},"place":3}');
INSERT INTO entries VALUES ('0myea7ws7004cc5d72', 13, '', 'events', '{"event":"decision","by":"desk","ok":true,"input_tokens":400,"output_tokens":40,"cost":0.0000168,"elapsed_ms":2,"time":1798885901260,"request":"0myea7ws7004cc5d72","step":"0.1.0","seq":6}
{"event":"judge fanout","caller":"luna","judge":"desk","to":["ix","zari"],"time":1798885901260,"request":"0myea7ws7004cc5d72","step":"0.1.0","seq":9}
{"event":"turn start","agent":"ix","hop":1,"from":"luna","chars":54,"time":1798885901261,"request":"0myea7ws7004cc5d72","step":"0.1.0.0","seq":11}
{"event":"turn start","agent":"zari","hop":1,"from":"luna","chars":54,"time":1798885901261,"request":"0myea7ws7004cc5d72","step":"0.1.0.1","seq":13}
');
INSERT INTO entries VALUES ('0myea7ws7004cc5d72', 14, '', 'events', '{"event":"model","agent":"zari","model":"zari","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":15,"time":1798885901277,"request":"0myea7ws7004cc5d72","step":"0.1.0.1.1","seq":14}
');
INSERT INTO entries VALUES ('0myea7ws7004cc5d72', 15, '0.1.0.1.1', 'reply', '{"message":{"role":"assistant","text":"zari answers","calls":[]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}');
INSERT INTO entries VALUES ('0myea7ws7004cc5d72', 16, '0.1.0.1', 'end', '{"status":"answered","from":"zari","text":"zari answers"}');
INSERT INTO entries VALUES ('0myea7ws7004cc5d72', 19, '', 'events', '{"event":"reply","agent":"zari","to":"luna","hop":1,"chars":12,"time":1798885901279,"request":"0myea7ws7004cc5d72","step":"0.1.0.1","seq":17}
{"event":"turn","agent":"zari","rounds":1,"stop":"reply","prompt":50,"cached":0,"total":55,"time":1798885901279,"request":"0myea7ws7004cc5d72","step":"0.1.0.1","seq":18}
{"event":"model","agent":"ix","model":"ix","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":19,"time":1798885901280,"request":"0myea7ws7004cc5d72","step":"0.1.0.0.1","seq":19}
');
INSERT INTO entries VALUES ('0myea7ws7004cc5d72', 20, '0.1.0.0.1', 'reply', '{"message":{"role":"assistant","text":"ix answers","calls":[]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}');
INSERT INTO entries VALUES ('0myea7ws7004cc5d72', 21, '0.1.0.0', 'end', '{"status":"answered","from":"ix","text":"ix answers"}');
INSERT INTO entries VALUES ('0myea7ws7004cc5d72', 25, '0.1.0', 'result', '{"ok":true,"text":"## ix (Ix)\nix answers\n\n## zari (Zari)\nzari answers"}');
INSERT INTO entries VALUES ('0myea7ws7004cc5d72', 26, '', 'events', '{"event":"reply","agent":"ix","to":"luna","hop":1,"chars":10,"time":1798885901283,"request":"0myea7ws7004cc5d72","step":"0.1.0.0","seq":22}
{"event":"turn","agent":"ix","rounds":1,"stop":"reply","prompt":50,"cached":0,"total":55,"time":1798885901283,"request":"0myea7ws7004cc5d72","step":"0.1.0.0","seq":23}
{"event":"judge","caller":"luna","judge":"desk","rule":4,"outcome":"fanned","answers":"topic:both/0.85/0.80,angry:0.10","to":["ix","zari"],"input_tokens":400,"output_tokens":40,"bundle_chars":50,"time":1798885901283,"request":"0myea7ws7004cc5d72","step":"0.1.0","seq":24}
{"event":"tool","agent":"luna","round":1,"name":"judge_desk","ok":true,"args_chars":20,"body_chars":50,"time":1798885901283,"request":"0myea7ws7004cc5d72","step":"0.1.0","seq":26}
');
INSERT INTO entries VALUES ('0myea7ws7004cc5d72', 27, '', 'events', '{"event":"model","agent":"luna","model":"luna","round":2,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":16,"time":1798885901299,"request":"0myea7ws7004cc5d72","step":"0.2","seq":27}
');
INSERT INTO entries VALUES ('0myea7ws7004cc5d72', 28, '0.2', 'reply', '{"message":{"role":"assistant","text":"## ix (Ix)\nix answers\n\n## zari (Zari)\nzari answers","calls":[]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}');
INSERT INTO entries VALUES ('0myea7ws7004cc5d72', 29, '0', 'end', '{"status":"answered","from":"luna","text":"## ix (Ix)\nix answers\n\n## zari (Zari)\nzari answers"}');
INSERT INTO entries VALUES ('0myea7ws7004cc5d72', 31, '', 'events', '{"event":"reply","agent":"luna","to":"user","hop":0,"chars":50,"time":1798885901299,"request":"0myea7ws7004cc5d72","step":"0","seq":30}
{"event":"turn","agent":"luna","rounds":2,"stop":"reply","prompt":100,"cached":0,"total":110,"time":1798885901299,"request":"0myea7ws7004cc5d72","step":"0","seq":31}
');
INSERT INTO entries VALUES ('0myea7ws7004cc5d72', 32, '1.0', 'review', '{"status":"evaluating","agent":"luna","turn":"0","answerDigest":"be4b3d9e46bc7bcf528cb10a6d8d949dc4a0568225f3d14eeeb3393ee7ea09ce","calls":["call_8_0"],"questions":[]}');
INSERT INTO entries VALUES ('0myea7ws7004cc5d72', 33, '', 'events', '{"event":"review","agent":"luna","status":"evaluating","findings":[],"time":1798885901301,"request":"0myea7ws7004cc5d72","step":"1.0","seq":33}
');
INSERT INTO entries VALUES ('0myea7ws7004cc5d72', 35, '1.0.0', 'decision', '{"decided":true,"answers":[{"question":"request_fit","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1},{"question":"grounding","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1},{"question":"verification","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1}],"inputTokens":400,"outputTokens":40}');
INSERT INTO entries VALUES ('0myea7ws7004cc5d72', 36, '1', 'review', '{"status":"finished","agent":"luna","turn":"0","answerDigest":"be4b3d9e46bc7bcf528cb10a6d8d949dc4a0568225f3d14eeeb3393ee7ea09ce","calls":["call_8_0"],"questions":[{"question":"request_fit","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"grounding","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"verification","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}}],"reason":"no_findings"}');
INSERT INTO entries VALUES ('0myea7ws7004cc5d72', 38, '', 'events', '{"event":"decision","by":"review","ok":true,"input_tokens":400,"output_tokens":40,"cost":0.0000168,"elapsed_ms":8,"time":1798885901309,"request":"0myea7ws7004cc5d72","step":"1.0.0","seq":34}
{"event":"review","agent":"luna","status":"finished","reason":"no_findings","findings":[],"time":1798885901309,"request":"0myea7ws7004cc5d72","step":"1","seq":37}
{"event":"request end","status":"answered","elapsed_ms":70,"time":1798885901309,"request":"0myea7ws7004cc5d72","step":"0","seq":38}
');
INSERT INTO entries VALUES ('0myea7wun005cc5d72', 2, '0', 'admitted', '{"delivery":{"step":"0","hop":0,"to":"luna","body":"keyed","via":"ask","answers":"user"},"place":1}');
INSERT INTO entries VALUES ('0myea7wun005cc5d72', 3, '', 'events', '{"event":"request start","to":"luna","chars":5,"time":1798885901328,"request":"0myea7wun005cc5d72","step":"0","seq":1}
{"event":"turn start","agent":"luna","hop":0,"from":"user","chars":5,"time":1798885901328,"request":"0myea7wun005cc5d72","step":"0","seq":3}
');
INSERT INTO entries VALUES ('0myea7wun005cc5d72', 4, '', 'events', '{"event":"model","agent":"luna","model":"luna","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":3,"time":1798885901338,"request":"0myea7wun005cc5d72","step":"0.1","seq":4}
');
INSERT INTO entries VALUES ('0myea7wun005cc5d72', 5, '0.1', 'reply', '{"message":{"role":"assistant","text":"luna answers","calls":[]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}');
INSERT INTO entries VALUES ('0myea7wun005cc5d72', 6, '0', 'end', '{"status":"answered","from":"luna","text":"luna answers"}');
INSERT INTO entries VALUES ('0myea7wun005cc5d72', 8, '', 'events', '{"event":"reply","agent":"luna","to":"user","hop":0,"chars":12,"time":1798885901342,"request":"0myea7wun005cc5d72","step":"0","seq":7}
{"event":"turn","agent":"luna","rounds":1,"stop":"reply","prompt":50,"cached":0,"total":55,"time":1798885901342,"request":"0myea7wun005cc5d72","step":"0","seq":8}
');
INSERT INTO entries VALUES ('0myea7wun005cc5d72', 9, '1.0', 'review', '{"status":"evaluating","agent":"luna","turn":"0","answerDigest":"0b0124784ed2c553df369605fe6dff2dde43410770ec359e4fef91f4fd68638e","calls":[],"questions":[]}');
INSERT INTO entries VALUES ('0myea7wun005cc5d72', 10, '', 'events', '{"event":"review","agent":"luna","status":"evaluating","findings":[],"time":1798885901343,"request":"0myea7wun005cc5d72","step":"1.0","seq":10}
');
INSERT INTO entries VALUES ('0myea7wun005cc5d72', 12, '1.0.0', 'decision', '{"decided":true,"answers":[{"question":"request_fit","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1},{"question":"grounding","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1},{"question":"verification","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1}],"inputTokens":400,"outputTokens":40}');
INSERT INTO entries VALUES ('0myea7wun005cc5d72', 13, '1', 'review', '{"status":"finished","agent":"luna","turn":"0","answerDigest":"0b0124784ed2c553df369605fe6dff2dde43410770ec359e4fef91f4fd68638e","calls":[],"questions":[{"question":"request_fit","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"grounding","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"verification","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}}],"reason":"no_findings"}');
INSERT INTO entries VALUES ('0myea7wun005cc5d72', 15, '', 'events', '{"event":"decision","by":"review","ok":true,"input_tokens":400,"output_tokens":40,"cost":0.0000168,"elapsed_ms":7,"time":1798885901353,"request":"0myea7wun005cc5d72","step":"1.0.0","seq":11}
{"event":"review","agent":"luna","status":"finished","reason":"no_findings","findings":[],"time":1798885901353,"request":"0myea7wun005cc5d72","step":"1","seq":14}
{"event":"request end","status":"answered","elapsed_ms":26,"time":1798885901353,"request":"0myea7wun005cc5d72","step":"0","seq":15}
');
INSERT INTO entries VALUES ('0myea7wvr006cc5d72', 2, '0', 'admitted', '{"delivery":{"step":"0","hop":0,"to":"luna","body":"echoed pending","via":"ask","answers":"user"},"place":1}');
INSERT INTO entries VALUES ('0myea7wvr006cc5d72', 3, '', 'events', '{"event":"request start","to":"luna","chars":14,"time":1798885901368,"request":"0myea7wvr006cc5d72","step":"0","seq":1}
{"event":"turn start","agent":"luna","hop":0,"from":"user","chars":14,"time":1798885901368,"request":"0myea7wvr006cc5d72","step":"0","seq":3}
');
INSERT INTO entries VALUES ('0myea7wvr006cc5d72', 4, '', 'events', '{"event":"model","agent":"luna","model":"luna","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":4,"time":1798885901378,"request":"0myea7wvr006cc5d72","step":"0.1","seq":4}
');
INSERT INTO entries VALUES ('0myea7wvr006cc5d72', 5, '0.1', 'reply', '{"message":{"role":"assistant","text":"","calls":[{"id":"call_2_0","name":"run","arguments":"{\"command\":\"echo\",\"args\":[\"pending\"]}"}]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}');
INSERT INTO entries VALUES ('0myea7wvr006cc5d72', 6, '0.1.0', 'approved', '"pending"');
INSERT INTO entries VALUES ('0myea7wvr006cc5d72', 8, '0.1.0', 'result', '{"ok":false,"text":"Refused: this needs a person''s approval, and nobody is here to give it. They can allow it later with `village approvals allow 07200eaa22`."}');
INSERT INTO entries VALUES ('0myea7wvr006cc5d72', 9, '', 'events', '{"event":"approval","agent":"luna","kind":"command","id":"07200eaa22","answer":"pending","time":1798885901389,"request":"0myea7wvr006cc5d72","step":"0.1.0","seq":7}
{"event":"tool","agent":"luna","round":1,"name":"run","ok":false,"args_chars":37,"body_chars":138,"time":1798885901389,"request":"0myea7wvr006cc5d72","step":"0.1.0","seq":9}
');
INSERT INTO entries VALUES ('0myea7wvr006cc5d72', 10, '', 'events', '{"event":"model","agent":"luna","model":"luna","round":2,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":9,"time":1798885901399,"request":"0myea7wvr006cc5d72","step":"0.2","seq":10}
');
INSERT INTO entries VALUES ('0myea7wvr006cc5d72', 11, '0.2', 'reply', '{"message":{"role":"assistant","text":"Refused: this needs a person''s approval, and nobody is here to give it. They can allow it later with `village approvals allow 07200eaa22`.","calls":[]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}');
INSERT INTO entries VALUES ('0myea7wvr006cc5d72', 12, '0', 'end', '{"status":"answered","from":"luna","text":"Refused: this needs a person''s approval, and nobody is here to give it. They can allow it later with `village approvals allow 07200eaa22`."}');
INSERT INTO entries VALUES ('0myea7wvr006cc5d72', 14, '', 'events', '{"event":"reply","agent":"luna","to":"user","hop":0,"chars":138,"time":1798885901399,"request":"0myea7wvr006cc5d72","step":"0","seq":13}
{"event":"turn","agent":"luna","rounds":2,"stop":"reply","prompt":100,"cached":0,"total":110,"time":1798885901399,"request":"0myea7wvr006cc5d72","step":"0","seq":14}
');
INSERT INTO entries VALUES ('0myea7wvr006cc5d72', 15, '1.0', 'review', '{"status":"evaluating","agent":"luna","turn":"0","answerDigest":"07755b1e06946e8e723ccb1d40329fdc018d6249ced07a26f38a62c1dae881f5","calls":["call_2_0"],"questions":[]}');
INSERT INTO entries VALUES ('0myea7wvr006cc5d72', 16, '', 'events', '{"event":"review","agent":"luna","status":"evaluating","findings":[],"time":1798885901403,"request":"0myea7wvr006cc5d72","step":"1.0","seq":16}
');
INSERT INTO entries VALUES ('0myea7wvr006cc5d72', 18, '1.0.0', 'decision', '{"decided":true,"answers":[{"question":"request_fit","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1},{"question":"grounding","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1},{"question":"verification","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1}],"inputTokens":400,"outputTokens":40}');
INSERT INTO entries VALUES ('0myea7wvr006cc5d72', 19, '1', 'review', '{"status":"finished","agent":"luna","turn":"0","answerDigest":"07755b1e06946e8e723ccb1d40329fdc018d6249ced07a26f38a62c1dae881f5","calls":["call_2_0"],"questions":[{"question":"request_fit","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"grounding","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"verification","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}}],"reason":"no_findings"}');
INSERT INTO entries VALUES ('0myea7wvr006cc5d72', 21, '', 'events', '{"event":"decision","by":"review","ok":true,"input_tokens":400,"output_tokens":40,"cost":0.0000168,"elapsed_ms":4,"time":1798885901408,"request":"0myea7wvr006cc5d72","step":"1.0.0","seq":17}
{"event":"review","agent":"luna","status":"finished","reason":"no_findings","findings":[],"time":1798885901409,"request":"0myea7wvr006cc5d72","step":"1","seq":20}
{"event":"request end","status":"answered","elapsed_ms":42,"time":1798885901409,"request":"0myea7wvr006cc5d72","step":"0","seq":21}
');
INSERT INTO entries VALUES ('0myea7wxe007cc5d72', 2, '0', 'admitted', '{"delivery":{"step":"0","hop":0,"to":"luna","body":"echoed once","via":"ask","answers":"user"},"place":1}');
INSERT INTO entries VALUES ('0myea7wxe007cc5d72', 3, '', 'events', '{"event":"request start","to":"luna","chars":11,"time":1798885901426,"request":"0myea7wxe007cc5d72","step":"0","seq":1}
{"event":"turn start","agent":"luna","hop":0,"from":"user","chars":11,"time":1798885901426,"request":"0myea7wxe007cc5d72","step":"0","seq":3}
');
INSERT INTO entries VALUES ('0myea7wxe007cc5d72', 4, '', 'events', '{"event":"model","agent":"luna","model":"luna","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":5,"time":1798885901437,"request":"0myea7wxe007cc5d72","step":"0.1","seq":4}
');
INSERT INTO entries VALUES ('0myea7wxe007cc5d72', 5, '0.1', 'reply', '{"message":{"role":"assistant","text":"","calls":[{"id":"call_2_0","name":"run","arguments":"{\"command\":\"echo\",\"args\":[\"once\"]}"}]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}');
INSERT INTO entries VALUES ('0myea7wxe007cc5d72', 6, '0.1.0', 'approved', '"pending"');
INSERT INTO entries VALUES ('0myea7wxe007cc5d72', 8, '0.1.0', 'result', '{"ok":false,"text":"Refused: this needs a person''s approval, and nobody is here to give it. They can allow it later with `village approvals allow bcaa25ab09`."}');
INSERT INTO entries VALUES ('0myea7wxe007cc5d72', 9, '', 'events', '{"event":"approval","agent":"luna","kind":"command","id":"bcaa25ab09","answer":"pending","time":1798885901444,"request":"0myea7wxe007cc5d72","step":"0.1.0","seq":7}
{"event":"tool","agent":"luna","round":1,"name":"run","ok":false,"args_chars":34,"body_chars":138,"time":1798885901444,"request":"0myea7wxe007cc5d72","step":"0.1.0","seq":9}
');
INSERT INTO entries VALUES ('0myea7wxe007cc5d72', 10, '', 'events', '{"event":"model","agent":"luna","model":"luna","round":2,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":7,"time":1798885901452,"request":"0myea7wxe007cc5d72","step":"0.2","seq":10}
');
INSERT INTO entries VALUES ('0myea7wxe007cc5d72', 11, '0.2', 'reply', '{"message":{"role":"assistant","text":"Refused: this needs a person''s approval, and nobody is here to give it. They can allow it later with `village approvals allow bcaa25ab09`.","calls":[]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}');
INSERT INTO entries VALUES ('0myea7wxe007cc5d72', 12, '0', 'end', '{"status":"answered","from":"luna","text":"Refused: this needs a person''s approval, and nobody is here to give it. They can allow it later with `village approvals allow bcaa25ab09`."}');
INSERT INTO entries VALUES ('0myea7wxe007cc5d72', 14, '', 'events', '{"event":"reply","agent":"luna","to":"user","hop":0,"chars":138,"time":1798885901452,"request":"0myea7wxe007cc5d72","step":"0","seq":13}
{"event":"turn","agent":"luna","rounds":2,"stop":"reply","prompt":100,"cached":0,"total":110,"time":1798885901452,"request":"0myea7wxe007cc5d72","step":"0","seq":14}
');
INSERT INTO entries VALUES ('0myea7wxe007cc5d72', 15, '1.0', 'review', '{"status":"evaluating","agent":"luna","turn":"0","answerDigest":"d96ad84a51e52f99675beee908231b904997b19102f3e6da18f01bd6a6dcc368","calls":["call_2_0"],"questions":[]}');
INSERT INTO entries VALUES ('0myea7wxe007cc5d72', 16, '', 'events', '{"event":"review","agent":"luna","status":"evaluating","findings":[],"time":1798885901456,"request":"0myea7wxe007cc5d72","step":"1.0","seq":16}
');
INSERT INTO entries VALUES ('0myea7wxe007cc5d72', 18, '1.0.0', 'decision', '{"decided":true,"answers":[{"question":"request_fit","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1},{"question":"grounding","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1},{"question":"verification","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1}],"inputTokens":400,"outputTokens":40}');
INSERT INTO entries VALUES ('0myea7wxe007cc5d72', 19, '1', 'review', '{"status":"finished","agent":"luna","turn":"0","answerDigest":"d96ad84a51e52f99675beee908231b904997b19102f3e6da18f01bd6a6dcc368","calls":["call_2_0"],"questions":[{"question":"request_fit","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"grounding","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"verification","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}}],"reason":"no_findings"}');
INSERT INTO entries VALUES ('0myea7wxe007cc5d72', 21, '', 'events', '{"event":"decision","by":"review","ok":true,"input_tokens":400,"output_tokens":40,"cost":0.0000168,"elapsed_ms":3,"time":1798885901460,"request":"0myea7wxe007cc5d72","step":"1.0.0","seq":17}
{"event":"review","agent":"luna","status":"finished","reason":"no_findings","findings":[],"time":1798885901460,"request":"0myea7wxe007cc5d72","step":"1","seq":20}
{"event":"request end","status":"answered","elapsed_ms":34,"time":1798885901460,"request":"0myea7wxe007cc5d72","step":"0","seq":21}
');
INSERT INTO entries VALUES ('0myea7wys008cc5d72', 2, '0', 'admitted', '{"delivery":{"step":"0","hop":0,"to":"luna","body":"echoed always","via":"ask","answers":"user"},"place":1}');
INSERT INTO entries VALUES ('0myea7wys008cc5d72', 3, '', 'events', '{"event":"request start","to":"luna","chars":13,"time":1798885901476,"request":"0myea7wys008cc5d72","step":"0","seq":1}
{"event":"turn start","agent":"luna","hop":0,"from":"user","chars":13,"time":1798885901476,"request":"0myea7wys008cc5d72","step":"0","seq":3}
');
INSERT INTO entries VALUES ('0myea7wys008cc5d72', 4, '', 'events', '{"event":"model","agent":"luna","model":"luna","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":3,"time":1798885901483,"request":"0myea7wys008cc5d72","step":"0.1","seq":4}
');
INSERT INTO entries VALUES ('0myea7wys008cc5d72', 5, '0.1', 'reply', '{"message":{"role":"assistant","text":"","calls":[{"id":"call_2_0","name":"run","arguments":"{\"command\":\"echo\",\"args\":[\"always\"]}"}]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}');
INSERT INTO entries VALUES ('0myea7wys008cc5d72', 6, '0.1.0', 'approved', '"pending"');
INSERT INTO entries VALUES ('0myea7wys008cc5d72', 8, '0.1.0', 'result', '{"ok":false,"text":"Refused: this needs a person''s approval, and nobody is here to give it. They can allow it later with `village approvals allow 8d255104ff`."}');
INSERT INTO entries VALUES ('0myea7wys008cc5d72', 9, '', 'events', '{"event":"approval","agent":"luna","kind":"command","id":"8d255104ff","answer":"pending","time":1798885901487,"request":"0myea7wys008cc5d72","step":"0.1.0","seq":7}
{"event":"tool","agent":"luna","round":1,"name":"run","ok":false,"args_chars":36,"body_chars":138,"time":1798885901487,"request":"0myea7wys008cc5d72","step":"0.1.0","seq":9}
');
INSERT INTO entries VALUES ('0myea7wys008cc5d72', 10, '', 'events', '{"event":"model","agent":"luna","model":"luna","round":2,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":3,"time":1798885901491,"request":"0myea7wys008cc5d72","step":"0.2","seq":10}
');
INSERT INTO entries VALUES ('0myea7wys008cc5d72', 11, '0.2', 'reply', '{"message":{"role":"assistant","text":"Refused: this needs a person''s approval, and nobody is here to give it. They can allow it later with `village approvals allow 8d255104ff`.","calls":[]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}');
INSERT INTO entries VALUES ('0myea7wys008cc5d72', 12, '0', 'end', '{"status":"answered","from":"luna","text":"Refused: this needs a person''s approval, and nobody is here to give it. They can allow it later with `village approvals allow 8d255104ff`."}');
INSERT INTO entries VALUES ('0myea7wys008cc5d72', 14, '', 'events', '{"event":"reply","agent":"luna","to":"user","hop":0,"chars":138,"time":1798885901492,"request":"0myea7wys008cc5d72","step":"0","seq":13}
{"event":"turn","agent":"luna","rounds":2,"stop":"reply","prompt":100,"cached":0,"total":110,"time":1798885901492,"request":"0myea7wys008cc5d72","step":"0","seq":14}
');
INSERT INTO entries VALUES ('0myea7wys008cc5d72', 15, '1.0', 'review', '{"status":"evaluating","agent":"luna","turn":"0","answerDigest":"3ef003febb64c02bc13c93cc25446d271ffc9d4c3113fc8f8fbdb301fca7a284","calls":["call_2_0"],"questions":[]}');
INSERT INTO entries VALUES ('0myea7wys008cc5d72', 16, '', 'events', '{"event":"review","agent":"luna","status":"evaluating","findings":[],"time":1798885901492,"request":"0myea7wys008cc5d72","step":"1.0","seq":16}
');
INSERT INTO entries VALUES ('0myea7wys008cc5d72', 18, '1.0.0', 'decision', '{"decided":true,"answers":[{"question":"request_fit","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1},{"question":"grounding","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1},{"question":"verification","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1}],"inputTokens":400,"outputTokens":40}');
INSERT INTO entries VALUES ('0myea7wys008cc5d72', 19, '1', 'review', '{"status":"finished","agent":"luna","turn":"0","answerDigest":"3ef003febb64c02bc13c93cc25446d271ffc9d4c3113fc8f8fbdb301fca7a284","calls":["call_2_0"],"questions":[{"question":"request_fit","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"grounding","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"verification","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}}],"reason":"no_findings"}');
INSERT INTO entries VALUES ('0myea7wys008cc5d72', 21, '', 'events', '{"event":"decision","by":"review","ok":true,"input_tokens":400,"output_tokens":40,"cost":0.0000168,"elapsed_ms":10,"time":1798885901503,"request":"0myea7wys008cc5d72","step":"1.0.0","seq":17}
{"event":"review","agent":"luna","status":"finished","reason":"no_findings","findings":[],"time":1798885901503,"request":"0myea7wys008cc5d72","step":"1","seq":20}
{"event":"request end","status":"answered","elapsed_ms":27,"time":1798885901503,"request":"0myea7wys008cc5d72","step":"0","seq":21}
');
INSERT INTO entries VALUES ('0myea7wzt009cc5d72', 2, '0', 'admitted', '{"delivery":{"step":"0","hop":0,"to":"luna","body":"effect","via":"ask","answers":"user"},"place":1}');
INSERT INTO entries VALUES ('0myea7wzt009cc5d72', 3, '', 'events', '{"event":"request start","to":"luna","chars":6,"time":1798885901514,"request":"0myea7wzt009cc5d72","step":"0","seq":1}
{"event":"turn start","agent":"luna","hop":0,"from":"user","chars":6,"time":1798885901514,"request":"0myea7wzt009cc5d72","step":"0","seq":3}
');
INSERT INTO entries VALUES ('0myea7wzt009cc5d72', 4, '', 'events', '{"event":"model","agent":"luna","model":"luna","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":3,"time":1798885901522,"request":"0myea7wzt009cc5d72","step":"0.1","seq":4}
');
INSERT INTO entries VALUES ('0myea7wzt009cc5d72', 5, '0.1', 'reply', '{"message":{"role":"assistant","text":"","calls":[{"id":"call_2_0","name":"run","arguments":"{\"command\":\"sh\",\"args\":[\"-c\",\"echo begun >> effects; sleep 3\"]}"}]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}');
INSERT INTO entries VALUES ('0myea7wzt009cc5d72', 6, '0.1.0', 'approved', '"pending"');
INSERT INTO entries VALUES ('0myea7wzt009cc5d72', 8, '0.1.0', 'result', '{"ok":false,"text":"Refused: this needs a person''s approval, and nobody is here to give it. They can allow it later with `village approvals allow 2ced90fd1f`."}');
INSERT INTO entries VALUES ('0myea7wzt009cc5d72', 9, '', 'events', '{"event":"approval","agent":"luna","kind":"command","id":"2ced90fd1f","answer":"pending","time":1798885901523,"request":"0myea7wzt009cc5d72","step":"0.1.0","seq":7}
{"event":"tool","agent":"luna","round":1,"name":"run","ok":false,"args_chars":63,"body_chars":138,"time":1798885901523,"request":"0myea7wzt009cc5d72","step":"0.1.0","seq":9}
');
INSERT INTO entries VALUES ('0myea7wzt009cc5d72', 10, '', 'events', '{"event":"model","agent":"luna","model":"luna","round":2,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":6,"time":1798885901529,"request":"0myea7wzt009cc5d72","step":"0.2","seq":10}
');
INSERT INTO entries VALUES ('0myea7wzt009cc5d72', 11, '0.2', 'reply', '{"message":{"role":"assistant","text":"Refused: this needs a person''s approval, and nobody is here to give it. They can allow it later with `village approvals allow 2ced90fd1f`.","calls":[]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}');
INSERT INTO entries VALUES ('0myea7wzt009cc5d72', 12, '0', 'end', '{"status":"answered","from":"luna","text":"Refused: this needs a person''s approval, and nobody is here to give it. They can allow it later with `village approvals allow 2ced90fd1f`."}');
INSERT INTO entries VALUES ('0myea7wzt009cc5d72', 14, '', 'events', '{"event":"reply","agent":"luna","to":"user","hop":0,"chars":138,"time":1798885901529,"request":"0myea7wzt009cc5d72","step":"0","seq":13}
{"event":"turn","agent":"luna","rounds":2,"stop":"reply","prompt":100,"cached":0,"total":110,"time":1798885901529,"request":"0myea7wzt009cc5d72","step":"0","seq":14}
');
INSERT INTO entries VALUES ('0myea7wzt009cc5d72', 15, '1.0', 'review', '{"status":"evaluating","agent":"luna","turn":"0","answerDigest":"e3439a3fd84a8061b2638bb7b99673d45fbf0033c6043057c48c104fc804ab67","calls":["call_2_0"],"questions":[]}');
INSERT INTO entries VALUES ('0myea7wzt009cc5d72', 16, '', 'events', '{"event":"review","agent":"luna","status":"evaluating","findings":[],"time":1798885901530,"request":"0myea7wzt009cc5d72","step":"1.0","seq":16}
');
INSERT INTO entries VALUES ('0myea7wzt009cc5d72', 18, '1.0.0', 'decision', '{"decided":true,"answers":[{"question":"request_fit","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1},{"question":"grounding","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1},{"question":"verification","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1}],"inputTokens":400,"outputTokens":40}');
INSERT INTO entries VALUES ('0myea7wzt009cc5d72', 19, '1', 'review', '{"status":"finished","agent":"luna","turn":"0","answerDigest":"e3439a3fd84a8061b2638bb7b99673d45fbf0033c6043057c48c104fc804ab67","calls":["call_2_0"],"questions":[{"question":"request_fit","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"grounding","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"verification","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}}],"reason":"no_findings"}');
INSERT INTO entries VALUES ('0myea7wzt009cc5d72', 21, '', 'events', '{"event":"decision","by":"review","ok":true,"input_tokens":400,"output_tokens":40,"cost":0.0000168,"elapsed_ms":3,"time":1798885901539,"request":"0myea7wzt009cc5d72","step":"1.0.0","seq":17}
{"event":"review","agent":"luna","status":"finished","reason":"no_findings","findings":[],"time":1798885901539,"request":"0myea7wzt009cc5d72","step":"1","seq":20}
{"event":"request end","status":"answered","elapsed_ms":30,"time":1798885901543,"request":"0myea7wzt009cc5d72","step":"0","seq":21}
');
INSERT INTO entries VALUES ('0myea7x1t00acc5d72', 2, '0', 'admitted', '{"delivery":{"step":"0","hop":0,"to":"luna","body":"recalled stall luna","via":"ask","answers":"user"},"place":1}');
INSERT INTO entries VALUES ('0myea7x1t00acc5d72', 3, '', 'events', '{"event":"request start","to":"luna","chars":19,"time":1798885901585,"request":"0myea7x1t00acc5d72","step":"0","seq":1}
{"event":"turn start","agent":"luna","hop":0,"from":"user","chars":19,"time":1798885901586,"request":"0myea7x1t00acc5d72","step":"0","seq":3}
');
INSERT INTO entries VALUES ('0myea7x1t00acc5d72', 4, '', 'events', '{"event":"model","agent":"luna","model":"luna","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":5,"time":1798885901593,"request":"0myea7x1t00acc5d72","step":"0.1","seq":4}
');
INSERT INTO entries VALUES ('0myea7x1t00acc5d72', 5, '0.1', 'reply', '{"message":{"role":"assistant","text":"","calls":[{"id":"call_2_0","name":"blackboard","arguments":"{\"op\":\"read\",\"name\":\"plan\"}"}]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}');
INSERT INTO entries VALUES ('0myea7x1t00acc5d72', 6, '0.1.0', 'result', '{"ok":false,"text":"There is no note `plan`. Use op=list."}');
INSERT INTO entries VALUES ('0myea7x1t00acc5d72', 7, '', 'events', '{"event":"tool","agent":"luna","round":1,"name":"blackboard","ok":false,"args_chars":27,"body_chars":37,"time":1798885901596,"request":"0myea7x1t00acc5d72","step":"0.1.0","seq":7}
');
INSERT INTO entries VALUES ('0myea7x2f00bcc5d72', 2, '0', 'admitted', '{"delivery":{"step":"0","hop":0,"to":"luna","body":"delegated stall ix","via":"ask","answers":"user"},"place":1}');
INSERT INTO entries VALUES ('0myea7x2f00bcc5d72', 3, '', 'events', '{"event":"request start","to":"luna","chars":18,"time":1798885901607,"request":"0myea7x2f00bcc5d72","step":"0","seq":1}
{"event":"turn start","agent":"luna","hop":0,"from":"user","chars":18,"time":1798885901607,"request":"0myea7x2f00bcc5d72","step":"0","seq":3}
');
INSERT INTO entries VALUES ('0myea7x2f00bcc5d72', 4, '', 'events', '{"event":"model","agent":"luna","model":"luna","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":6,"time":1798885901616,"request":"0myea7x2f00bcc5d72","step":"0.1","seq":4}
');
INSERT INTO entries VALUES ('0myea7x2f00bcc5d72', 5, '0.1', 'reply', '{"message":{"role":"assistant","text":"","calls":[{"id":"call_2_0","name":"ask_ix","arguments":"{\"message\":\"delegated stall ix\"}"}]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}');
INSERT INTO entries VALUES ('0myea7x2f00bcc5d72', 6, '0.1.0.0', 'admitted', '{"delivery":{"step":"0.1.0.0","from":"luna","to":"ix","body":"delegated stall ix","hop":1,"via":"ask","answers":"sender"},"place":2}');
INSERT INTO entries VALUES ('0myea7x2f00bcc5d72', 7, '', 'events', '{"event":"turn start","agent":"ix","hop":1,"from":"luna","chars":18,"time":1798885901618,"request":"0myea7x2f00bcc5d72","step":"0.1.0.0","seq":7}
');
INSERT INTO entries VALUES ('0myea7x3400ccc5d72', 2, '0', 'admitted', '{"delivery":{"step":"0","hop":0,"to":"luna","body":"fanned stall zari","via":"ask","answers":"user"},"place":1}');
INSERT INTO entries VALUES ('0myea7x3400ccc5d72', 3, '', 'events', '{"event":"request start","to":"luna","chars":17,"time":1798885901632,"request":"0myea7x3400ccc5d72","step":"0","seq":1}
{"event":"turn start","agent":"luna","hop":0,"from":"user","chars":17,"time":1798885901632,"request":"0myea7x3400ccc5d72","step":"0","seq":3}
');
INSERT INTO entries VALUES ('0myea7x3400ccc5d72', 4, '', 'events', '{"event":"model","agent":"luna","model":"luna","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":7,"time":1798885901642,"request":"0myea7x3400ccc5d72","step":"0.1","seq":4}
');
INSERT INTO entries VALUES ('0myea7x3400ccc5d72', 5, '0.1', 'reply', '{"message":{"role":"assistant","text":"","calls":[{"id":"call_2_0","name":"judge_desk","arguments":"{\"message\":\"fanned stall zari\"}"}]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}');
INSERT INTO entries VALUES ('0myea7x3400ccc5d72', 7, '0.1.0', 'decision', '{"decided":true,"answers":[{"question":"topic","p":0.85,"margin":0.8,"probabilities":[0.05,0.05,0.85,0.05],"type":"choice","value":"both","confidence":0.85},{"question":"angry","type":"noul","value":0.1}],"inputTokens":400,"outputTokens":40}');
INSERT INTO entries VALUES ('0myea7x3400ccc5d72', 8, '0.1.0', 'route', '{"caller":"luna","judge":"desk","rule":4,"outcome":"fanned","to":["ix","zari"],"verdict":"[Judgment: Desk → topic=both(0.85) angry=0.10]"}');
INSERT INTO entries VALUES ('0myea7x3400ccc5d72', 10, '0.1.0.0', 'admitted', '{"delivery":{"step":"0.1.0.0","from":"luna","to":"ix","body":"fanned stall zari\n\n[Judgment: Desk → topic=both(0.85) angry=0.10]","hop":1,"via":"judge","answers":"sender"},"place":2}');
INSERT INTO entries VALUES ('0myea7x3400ccc5d72', 12, '0.1.0.1', 'admitted', '{"delivery":{"step":"0.1.0.1","from":"luna","to":"zari","body":"fanned stall zari\n\n[Judgment: Desk → topic=both(0.85) angry=0.10]","hop":1,"via":"judge","answers":"sender"},"place":3}');
INSERT INTO entries VALUES ('0myea7x3400ccc5d72', 13, '', 'events', '{"event":"decision","by":"desk","ok":true,"input_tokens":400,"output_tokens":40,"cost":0.0000168,"elapsed_ms":5,"time":1798885901647,"request":"0myea7x3400ccc5d72","step":"0.1.0","seq":6}
{"event":"judge fanout","caller":"luna","judge":"desk","to":["ix","zari"],"time":1798885901647,"request":"0myea7x3400ccc5d72","step":"0.1.0","seq":9}
{"event":"turn start","agent":"ix","hop":1,"from":"luna","chars":65,"time":1798885901647,"request":"0myea7x3400ccc5d72","step":"0.1.0.0","seq":11}
{"event":"turn start","agent":"zari","hop":1,"from":"luna","chars":65,"time":1798885901647,"request":"0myea7x3400ccc5d72","step":"0.1.0.1","seq":13}
');
INSERT INTO entries VALUES ('0myea7x3400ccc5d72', 14, '', 'events', '{"event":"model","agent":"ix","model":"ix","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":4,"time":1798885901651,"request":"0myea7x3400ccc5d72","step":"0.1.0.0.1","seq":14}
');
INSERT INTO entries VALUES ('0myea7x3400ccc5d72', 15, '0.1.0.0.1', 'reply', '{"message":{"role":"assistant","text":"ix answers","calls":[]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}');
INSERT INTO entries VALUES ('0myea7x3400ccc5d72', 16, '0.1.0.0', 'end', '{"status":"answered","from":"ix","text":"ix answers"}');
INSERT INTO entries VALUES ('0myea7x3400ccc5d72', 18, '', 'events', '{"event":"reply","agent":"ix","to":"luna","hop":1,"chars":10,"time":1798885901652,"request":"0myea7x3400ccc5d72","step":"0.1.0.0","seq":17}
{"event":"turn","agent":"ix","rounds":1,"stop":"reply","prompt":50,"cached":0,"total":55,"time":1798885901652,"request":"0myea7x3400ccc5d72","step":"0.1.0.0","seq":18}
');
INSERT INTO entries VALUES ('0myea7x4500dcc5d72', 2, '0', 'admitted', '{"delivery":{"step":"0","hop":0,"to":"luna","body":"transferred stall zari","via":"ask","answers":"user"},"place":1}');
INSERT INTO entries VALUES ('0myea7x4500dcc5d72', 3, '', 'events', '{"event":"request start","to":"luna","chars":22,"time":1798885901669,"request":"0myea7x4500dcc5d72","step":"0","seq":1}
{"event":"turn start","agent":"luna","hop":0,"from":"user","chars":22,"time":1798885901669,"request":"0myea7x4500dcc5d72","step":"0","seq":3}
');
INSERT INTO entries VALUES ('0myea7x4500dcc5d72', 4, '', 'events', '{"event":"model","agent":"luna","model":"luna","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":8,"time":1798885901692,"request":"0myea7x4500dcc5d72","step":"0.1","seq":4}
');
INSERT INTO entries VALUES ('0myea7x4500dcc5d72', 5, '0.1', 'reply', '{"message":{"role":"assistant","text":"","calls":[{"id":"call_2_0","name":"transfer_to_zari","arguments":"{\"message\":\"transferred stall zari\"}"}]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}');
INSERT INTO entries VALUES ('0myea7x4500dcc5d72', 6, '0.1.0.0', 'admitted', '{"delivery":{"step":"0.1.0.0","from":"luna","to":"zari","body":"transferred stall zari","hop":1,"via":"transfer","answers":"user"},"place":2}');
INSERT INTO entries VALUES ('0myea7x4500dcc5d72', 7, '0.1.0', 'result', '{"ok":true,"text":"Transferred to Zari."}');
INSERT INTO entries VALUES ('0myea7x4500dcc5d72', 9, '0', 'end', '{"status":"transferred","next":{"step":"0.1.0.0","from":"luna","to":"zari","body":"transferred stall zari","hop":1,"via":"transfer","answers":"user"}}');
INSERT INTO entries VALUES ('0myea7x4500dcc5d72', 12, '', 'events', '{"event":"tool","agent":"luna","round":1,"name":"transfer_to_zari","ok":true,"args_chars":36,"body_chars":20,"time":1798885901693,"request":"0myea7x4500dcc5d72","step":"0.1.0","seq":8}
{"event":"handoff","agent":"luna","to":"zari","hop":1,"time":1798885901693,"request":"0myea7x4500dcc5d72","step":"0","seq":10}
{"event":"turn","agent":"luna","rounds":1,"stop":"transfer","prompt":50,"cached":0,"total":55,"time":1798885901693,"request":"0myea7x4500dcc5d72","step":"0","seq":11}
{"event":"turn start","agent":"zari","hop":1,"from":"luna","chars":22,"time":1798885901693,"request":"0myea7x4500dcc5d72","step":"0.1.0.0","seq":12}
');
INSERT INTO entries VALUES ('0myea7x6600ecc5d72', 2, '0', 'admitted', '{"delivery":{"step":"0","hop":0,"to":"luna","body":"planned","via":"ask","answers":"user"},"place":1}');
INSERT INTO entries VALUES ('0myea7x6600ecc5d72', 3, '', 'events', '{"event":"request start","to":"luna","chars":7,"time":1798885901742,"request":"0myea7x6600ecc5d72","step":"0","seq":1}
{"event":"turn start","agent":"luna","hop":0,"from":"user","chars":7,"time":1798885901742,"request":"0myea7x6600ecc5d72","step":"0","seq":3}
');
INSERT INTO entries VALUES ('0myea7x6600ecc5d72', 4, '', 'events', '{"event":"model","agent":"luna","model":"luna","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":7,"time":1798885901756,"request":"0myea7x6600ecc5d72","step":"0.1","seq":4}
');
INSERT INTO entries VALUES ('0myea7x6600ecc5d72', 5, '0.1', 'reply', '{"message":{"role":"assistant","text":"","calls":[{"id":"call_2_0","name":"plan","arguments":"{\"tasks\":[{\"to\":\"ix\",\"message\":\"look\"},{\"to\":\"zari\",\"message\":\"look\"}]}"}]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}');
INSERT INTO entries VALUES ('0myea7x6600ecc5d72', 6, '', 'events', '{"event":"approval waiting","agent":"luna","kind":"plan","id":"c6c2a52d76a28944","time":1798885901757,"request":"0myea7x6600ecc5d72","step":"0.1.0","seq":6}
');
INSERT INTO entries VALUES ('0myea7xi50012ceffd', 2, '0', 'admitted', '{"delivery":{"step":"0","hop":0,"to":"luna","body":"effect","via":"ask","answers":"user"},"place":1}');
INSERT INTO entries VALUES ('0myea7xi50012ceffd', 3, '', 'events', '{"event":"request start","to":"luna","chars":6,"time":1798885902175,"request":"0myea7xi50012ceffd","step":"0","seq":1}
{"event":"turn start","agent":"luna","hop":0,"from":"user","chars":6,"time":1798885902180,"request":"0myea7xi50012ceffd","step":"0","seq":3}
');
INSERT INTO entries VALUES ('0myea7xi50012ceffd', 4, '', 'events', '{"event":"model","agent":"luna","model":"luna","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":52,"time":1798885902279,"request":"0myea7xi50012ceffd","step":"0.1","seq":4}
');
INSERT INTO entries VALUES ('0myea7xi50012ceffd', 5, '0.1', 'reply', '{"message":{"role":"assistant","text":"","calls":[{"id":"call_2_0","name":"run","arguments":"{\"command\":\"sh\",\"args\":[\"-c\",\"echo begun >> effects; sleep 3\"]}"}]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}');
INSERT INTO entries VALUES ('0myea7xi50012ceffd', 6, '0.1.0', 'approved', '"earlier"');
INSERT INTO entries VALUES ('0myea7xi50012ceffd', 8, '0.1.0', 'started', 'true');
INSERT INTO entries VALUES ('0myea7xi50012ceffd', 7, '', 'events', '{"event":"approval","agent":"luna","kind":"command","id":"2ced90fd1f","answer":"earlier","time":1798885902300,"request":"0myea7xi50012ceffd","step":"0.1.0","seq":7}
');
CREATE VIEW steps AS SELECT * FROM entries WHERE kind <> 'events';
CREATE VIEW events AS SELECT request, seq, value AS lines FROM entries WHERE kind = 'events';
CREATE TABLE exchanges (
    conversation TEXT NOT NULL, agent TEXT NOT NULL, start BIGINT NOT NULL, tokens INTEGER NOT NULL,
    request TEXT NOT NULL, seq INTEGER NOT NULL, sender TEXT NOT NULL, message TEXT NOT NULL, reply TEXT NOT NULL,
    PRIMARY KEY (conversation, agent, start)
  ) WITHOUT ROWID;
INSERT INTO exchanges VALUES ('0myea7wun005cc5d72', 'luna', 0, 28, '0myea7wun005cc5d72', 6, 'user', 'keyed

[Time: Sat Jan 02 2027 10:31 UTC+00:00]', 'luna answers');
INSERT INTO exchanges VALUES ('0myea7wvr006cc5d72', 'luna', 0, 73, '0myea7wvr006cc5d72', 12, 'user', 'echoed pending

[Time: Sat Jan 02 2027 10:31 UTC+00:00]', 'Refused: this needs a person''s approval, and nobody is here to give it. They can allow it later with `village approvals allow 07200eaa22`.');
INSERT INTO exchanges VALUES ('0myea7wxe007cc5d72', 'luna', 0, 72, '0myea7wxe007cc5d72', 12, 'user', 'echoed once

[Time: Sat Jan 02 2027 10:31 UTC+00:00]', 'Refused: this needs a person''s approval, and nobody is here to give it. They can allow it later with `village approvals allow bcaa25ab09`.');
INSERT INTO exchanges VALUES ('0myea7wys008cc5d72', 'luna', 0, 72, '0myea7wys008cc5d72', 12, 'user', 'echoed always

[Time: Sat Jan 02 2027 10:31 UTC+00:00]', 'Refused: this needs a person''s approval, and nobody is here to give it. They can allow it later with `village approvals allow 8d255104ff`.');
INSERT INTO exchanges VALUES ('0myea7wzt009cc5d72', 'luna', 0, 70, '0myea7wzt009cc5d72', 12, 'user', 'effect

[Time: Sat Jan 02 2027 10:31 UTC+00:00]', 'Refused: this needs a person''s approval, and nobody is here to give it. They can allow it later with `village approvals allow 2ced90fd1f`.');
INSERT INTO exchanges VALUES ('0myea7x3400ccc5d72', 'ix', 0, 53, '0myea7x3400ccc5d72', 16, 'luna', '[Sender: Luna]
fanned stall zari

[Judgment: Desk → topic=both(0.85) angry=0.10]

[Time: Sat Jan 02 2027 10:31 UTC+00:00]', 'ix answers');
INSERT INTO exchanges VALUES ('0myea7x4500dcc5d72', 'luna', 0, 39, '0myea7x4500dcc5d72', 9, 'user', 'transferred stall zari

[Time: Sat Jan 02 2027 10:31 UTC+00:00]', '(I handed this over to zari.)');
INSERT INTO exchanges VALUES ('fork', 'ix', 0, 385, '0myea7w96001cc5d72', 14, 'luna', '[Sender: Luna]
$text:村' || char(0) || '🏡
[From Ix]
A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. 

[Judgment: Desk → topic=billing(0.85) angry=0.10]

[Time: Sat Jan 02 2027 10:31 UTC+00:00]', 'ix answers$text:村' || char(0) || '🏡
[From Ix]
A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. ');
INSERT INTO exchanges VALUES ('fork', 'luna', 0, 365, '0myea7w96001cc5d72', 21, 'user', 'routed $text:村' || char(0) || '🏡
[From Ix]
A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. 

[Time: Sat Jan 02 2027 10:31 UTC+00:00]', 'ix answers$text:村' || char(0) || '🏡
[From Ix]
A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. ');
INSERT INTO exchanges VALUES ('fork', 'luna', 365, 28, '0myea7we9002cc5d72', 10, 'user', 'noted

[Time: Sat Jan 02 2027 10:31 UTC+00:00]', 'Wrote plan.');
INSERT INTO exchanges VALUES ('fork', 'luna', 393, 36, '0myea7wf7003cc5d72', 9, 'user', 'transferred

[Time: Sat Jan 02 2027 10:31 UTC+00:00]', '(I handed this over to zari.)');
INSERT INTO exchanges VALUES ('fork', 'zari', 0, 35, '0myea7wf7003cc5d72', 15, 'luna', '[Sender: Luna]
transferred

[Time: Sat Jan 02 2027 10:31 UTC+00:00]', 'zari answers');
INSERT INTO exchanges VALUES ('room', 'ix', 0, 385, '0myea7w96001cc5d72', 14, 'luna', '[Sender: Luna]
$text:村' || char(0) || '🏡
[From Ix]
A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. 

[Judgment: Desk → topic=billing(0.85) angry=0.10]

[Time: Sat Jan 02 2027 10:31 UTC+00:00]', 'ix answers$text:村' || char(0) || '🏡
[From Ix]
A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. ');
INSERT INTO exchanges VALUES ('room', 'ix', 385, 50, '0myea7ws7004cc5d72', 21, 'luna', '[Sender: Luna]
fanned

[Judgment: Desk → topic=both(0.85) angry=0.10]

[Time: Sat Jan 02 2027 10:31 UTC+00:00]', 'ix answers');
INSERT INTO exchanges VALUES ('room', 'luna', 0, 365, '0myea7w96001cc5d72', 21, 'user', 'routed $text:村' || char(0) || '🏡
[From Ix]
A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. 

[Time: Sat Jan 02 2027 10:31 UTC+00:00]', 'ix answers$text:村' || char(0) || '🏡
[From Ix]
A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. ');
INSERT INTO exchanges VALUES ('room', 'luna', 365, 28, '0myea7we9002cc5d72', 10, 'user', 'noted

[Time: Sat Jan 02 2027 10:31 UTC+00:00]', 'Wrote plan.');
INSERT INTO exchanges VALUES ('room', 'luna', 393, 36, '0myea7wf7003cc5d72', 9, 'user', 'transferred

[Time: Sat Jan 02 2027 10:31 UTC+00:00]', '(I handed this over to zari.)');
INSERT INTO exchanges VALUES ('room', 'luna', 429, 41, '0myea7ws7004cc5d72', 29, 'user', 'fanned

[Time: Sat Jan 02 2027 10:31 UTC+00:00]', '## ix (Ix)
ix answers

## zari (Zari)
zari answers');
INSERT INTO exchanges VALUES ('room', 'zari', 0, 35, '0myea7wf7003cc5d72', 15, 'luna', '[Sender: Luna]
transferred

[Time: Sat Jan 02 2027 10:31 UTC+00:00]', 'zari answers');
INSERT INTO exchanges VALUES ('room', 'zari', 35, 50, '0myea7ws7004cc5d72', 16, 'luna', '[Sender: Luna]
fanned

[Judgment: Desk → topic=both(0.85) angry=0.10]

[Time: Sat Jan 02 2027 10:31 UTC+00:00]', 'zari answers');
CREATE TABLE forks (conversation TEXT PRIMARY KEY);
INSERT INTO forks VALUES ('fork');
CREATE TABLE blackboard (
    conversation TEXT NOT NULL, name TEXT NOT NULL, agent TEXT NOT NULL, content TEXT NOT NULL,
    PRIMARY KEY (conversation, name)
  );
INSERT INTO blackboard VALUES ('room', 'plan', 'luna', 'Go north');
INSERT INTO blackboard VALUES ('fork', 'plan', 'luna', 'Go north');
CREATE TABLE approvals (
    digest TEXT PRIMARY KEY, status TEXT NOT NULL, time BIGINT NOT NULL, request TEXT NOT NULL, asked TEXT NOT NULL
  );
INSERT INTO approvals VALUES ('07200eaa2261457b666f5ae89b670f67911c2839fb115b891d0de1d2002d8600', 'pending', 1798885901389, '0myea7wvr006cc5d72', '{"agent":"luna","kind":"command","subject":["echo","pending"]}');
INSERT INTO approvals VALUES ('bcaa25ab097d6a9ae3825b83c518ee300284bd162d2ebeafdb207b66543786a0', 'once', 1798885901443, '0myea7wxe007cc5d72', '{"agent":"luna","kind":"command","subject":["echo","once"]}');
INSERT INTO approvals VALUES ('8d255104ff90a1abc34a35c04e7aefc116bcac818805e871dd9246778ffabf29', 'always', 1798885901486, '0myea7wys008cc5d72', '{"agent":"luna","kind":"command","subject":["echo","always"]}');
INSERT INTO approvals VALUES ('2ced90fd1fdcb4a47f51eefdcc67a07a395faaae0152e81c6011c9481ece0349', 'always', 1798885901523, '0myea7wzt009cc5d72', '{"agent":"luna","kind":"command","subject":["sh","-c","echo begun >> effects; sleep 3"]}');
CREATE TABLE questions (
    id TEXT PRIMARY KEY, request TEXT NOT NULL, time BIGINT NOT NULL, asked TEXT NOT NULL, answer TEXT
  );
INSERT INTO questions VALUES ('c6c2a52d76a28944', '0myea7x6600ecc5d72', 1798885901756, '{"kind":"plan","subject":["ix: look","zari: look"],"request":"0myea7x6600ecc5d72","agent":"luna"}', null);
CREATE TABLE schedules (
    id TEXT PRIMARY KEY, rule TEXT NOT NULL, due BIGINT NOT NULL, fired BIGINT, owner TEXT, outcome TEXT
  );
INSERT INTO schedules VALUES ('rare', 'every 1000000 min', 1858885900483, null, null, null);
CREATE TABLE daily_spend (
    day TEXT NOT NULL, owner TEXT NOT NULL, tokens DOUBLE PRECISION NOT NULL, version BIGINT NOT NULL,
    PRIMARY KEY (day, owner)
  );
INSERT INTO daily_spend VALUES ('2027-01-02', 'c1f8055e16c0', 69805, 86);
INSERT INTO daily_spend VALUES ('2027-01-02', 'b75badb2f7a9', 70, 3);
CREATE INDEX entries_decided ON entries (request, kind, seq, step, value)
  WHERE kind = 'route' OR kind = 'decision';
PRAGMA user_version = 1;
