def test_a_key_used_for_another_sort_of_request_does_nothing_and_says_so(game):
    key = {"headers": {"Idempotency-Key": "1"}}
    first = game.gm.call("post", "advance/", {"amount": 1}, expect=201, **key).json()
    refused = game.gm.call("post", "characters/", {"name": "Ilse"}, expect=400, **key).json()
    assert "Use a new one" in refused["Idempotency-Key"][0]
    assert game.gm.list("characters/") == []
    assert game.gm.call("post", "advance/", {"amount": 1}, expect=201, **key).json() == first
