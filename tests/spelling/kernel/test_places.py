import pickle

from likelier.spelling.lattice import Census, Place, Reading


def test_a_place_is_copied_and_pickled_whole():
    reading = Reading("a", -1, -2, -3, 4, 0.5, "b", 2, -4, -5, 6, -7, (8.0,))
    place = Place(1, 2, [reading], "c", "d", Census(*range(16)), 3, 4, 5, True, True, "en")
    copy = place.copy()
    assert pickle.loads(pickle.dumps(place)) == place == copy
    assert copy.passage == Census(*range(16)) and copy.readings[0].score() == -17
    copy.readings[0].prior = 0
    assert copy != place and reading.prior == -1
