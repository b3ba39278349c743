"""Embeds with the reference implementation: embed.py TOKENIZER_JSON MODEL_ONNX.

Answers JSON-RPC requests on stdin, one a line:
  tokens {texts}   the tokens of each text
  vectors {texts}  the vector of each text
  index {texts}    keeps the texts' vectors
  search {query}   the positions of the five closest, by a plain scan
"""

import json
import sys
from itertools import groupby

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

tokenizer = Tokenizer.from_file(sys.argv[1])
tokenizer.no_padding()
tokenizer.enable_truncation(512)
session = onnxruntime.InferenceSession(sys.argv[2])


def tokenize(texts: list[str]) -> list[list[int]]:
    return [encoding.ids for encoding in tokenizer.encode_batch(texts)]


def embed(tokens: list[list[int]]) -> np.ndarray:
    """Runs texts of one length together, so that no time goes to padding."""
    vectors: dict[int, np.ndarray] = {}
    by_length = sorted(range(len(tokens)), key=lambda i: len(tokens[i]))
    for _, group in groupby(by_length, key=lambda i: len(tokens[i])):
        batch = list(group)
        ids = np.array([tokens[i] for i in batch])
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vectors.update(zip(batch, session.run(None, inputs)[0].mean(axis=1)))
    means = np.array([vectors[i] for i in range(len(tokens))])
    return means / np.linalg.norm(means, axis=1, keepdims=True)


for line in sys.stdin:
    request = json.loads(line)
    params, result = request["params"], {}
    if request["method"] == "tokens":
        result = {"tokens": tokenize(params["texts"])}
    elif request["method"] == "vectors":
        result = {"vectors": embed(tokenize(params["texts"])).tolist()}
    elif request["method"] == "index":
        index = embed(tokenize(params["texts"]))
    else:
        cosines = index @ embed(tokenize([params["query"]]))[0]
        result = {"hits": np.argpartition(-cosines, 5)[:5].tolist()}
    print(json.dumps({"id": request["id"], "result": result}), flush=True)
