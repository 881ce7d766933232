import eascheck as eas


def test_the_optimal_learner_with_errors_has_finitely_many_states():
    H = eas.families.thresholds(3)
    assert eas.check_learner(eas.mistake_bound(H, errors=1).learner, H, errors=1).verdict == "proved"


def test_the_checker_asks_a_sampler_only_about_possible_histories():
    def sampler(history):
        assert sum(label for _, label in history) <= 1
        return 0

    H, game = eas.FiniteClass([[0, 0], [0, 1]]), {"order": sampler, "horizon": 3, "errors": 1}
    data = eas.mistake_bound(H, **game).certificate.data
    assert not eas.verify(
        H, data | {"states": [*data["states"], [0, 0, 0, 1], [len(data["states"]) + 1, 0, 0, 1]]}, **game
    )


def test_a_randomized_adversary_asks_only_where_two_labels_are_worth_drawing():
    answer = eas.mistake_bound(eas.load("random-table:8,4,0.67,0,3"), errors=1, randomized=True)
    assert answer.verify().mistakes == answer.mistakes is not None
