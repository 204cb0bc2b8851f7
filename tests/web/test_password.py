from homeadl.store.runs import read_runs
from homeadl.web.password import FREE_GUESSES, GUESSES_AN_HOUR, Guesses
from tests.web.visitor import PAGES

PASSWORD = "a löng phrase"


def sign_in(visitor, password=PASSWORD, **more):
    return visitor.press("/sign-in", "Sign in", {"password": password}, **more)


def test_nothing_shows_before_signing_in(visiting):
    visitor = visiting(web_password=PASSWORD)
    for address in (*PAGES, "/export/events.csv", "/no-such-page"):
        assert visitor.client.get(address).location == "/sign-in"
    assert visitor.client.get("/health").status_code == 200


def test_the_sign_in_forms_token_makes_no_change(visiting):
    visitor = visiting(web_password=PASSWORD)
    token = visitor.open("/").all("input")[0]["value"]
    assert visitor.client.post("/model/retrain", data={"token": token}).status_code == 403
    sign_in(visitor)
    assert visitor.client.post("/model/retrain", data={"token": token}).status_code == 403
    assert not visitor.read(read_runs)


def test_signing_in_and_out(visiting):
    visitor = visiting(web_password=PASSWORD)
    assert "not the password" in sign_in(visitor, "a guess").text
    today = sign_in(visitor)
    assert "What happened" in today.text
    cookie = visitor.client.get_cookie("homeadl-8235")
    assert (cookie.http_only, cookie.same_site, cookie.secure) == (True, "Lax", False)
    visitor.press(today, "Sign out")
    assert "Sign in" in visitor.open("/").text


def test_a_cookie_from_https_stays_there(visiting):
    visitor = visiting(web_password=PASSWORD)
    sign_in(visitor, headers={"Origin": "https://localhost"})
    assert visitor.client.get_cookie("homeadl-8235").secure


def test_a_restart_signs_nobody_out_but_a_new_password_does(visiting):
    first = visiting(web_password=PASSWORD)
    sign_in(first)
    for password, status in ((PASSWORD, 200), ("another phrase", 303)):
        client = visiting(web_password=password).client
        client.set_cookie("homeadl-8235", first.client.get_cookie("homeadl-8235").value)
        assert client.get("/").status_code == status


def test_a_guesser_must_wait_even_with_the_right_password(visiting):
    visitor = visiting(web_password=PASSWORD)
    for _ in range(FREE_GUESSES):
        assert sign_in(visitor, "a guess").status == 403
    refused = sign_in(visitor)
    assert (refused.status, refused.headers["Retry-After"]) == (429, "2")
    assert sign_in(visitor, environ_base={"REMOTE_ADDR": "127.0.0.3"}).status == 200


def guesses_in_an_hour(sender_at):
    guesses = Guesses()
    return sum(not guesses.attempt(sender_at(now), right=False, now=now) for now in range(3600))


def test_an_hour_allows_few_guesses_from_one_address_or_from_many():
    assert guesses_in_an_hour(lambda now: "one") == 15
    assert guesses_in_an_hour(str) == GUESSES_AN_HOUR


def test_wrong_guesses_are_forgotten():
    guesses = Guesses()
    for now in range(3600):
        guesses.attempt("one", right=False, now=now)
    assert guesses.attempt("one", right=True, now=7200) == 0
