import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from homeadl.wearable.classifiers import Neighbours, Svm


@pytest.mark.parametrize("count", [2, 5])
def test_plain_arrays_classify_as_scikit_learn_does(count):
    classes = np.arange(200) % count
    known, new = np.random.default_rng(0).normal(size=(2, 200, 3)) + classes[:, None] / 2
    svm = SVC(C=10, gamma=0.4).fit(known, classes)
    chances = Svm.of(svm).chances(new)
    np.testing.assert_array_equal(chances.argmax(axis=1), svm.predict(new))
    np.testing.assert_allclose(chances.sum(axis=1), 1)
    expected = KNeighborsClassifier(12).fit(known, classes).predict_proba(new)
    np.testing.assert_allclose(Neighbours(known, classes, 12).chances(new), expected)
