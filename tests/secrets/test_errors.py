"""A refused request costs nothing and is not logged, so its words must not be a way to sound out a secret."""


def test_complaints_about_typed_dice_do_not_tell_how_many_a_hidden_dc_earns(game):
    game.gm.patch("", physical_dice=True)
    ilse = game.character(game.anna)
    project = game.project(method="extra_rolls", hide_numbers=True, dc=12)
    probes = [[11], [12], [11, 99], [12, 1, 99], [11, 1, 1, 1, 1], [20, 1, 1, 1, 1]]

    def complaints(person):
        return {person.post(f"{project}attempts/", 400, character=ilse, dice=dice)["dice"][0] for dice in probes}

    assert len(complaints(game.anna)) == 1
    assert "Too many dice: this roll uses 4, and 5 were given." in complaints(game.gm)
    assert game.anna.post(f"{project}attempts/", character=ilse, dice=[12, 1, 2])["entered"]
