"""The tests of the page, which test_chromium.py and test_firefox.py each run."""

from harness import MANOR, PASSWORD, eventually
from page import CONTROL, DOWN, ENTER, ESCAPE, PAGE_UP, TAB, UP, PageTest

SIZES = {
    "desktop": (1200, 800), "phone": (360, 700), "narrow": (320, 568), "sideways": (844, 340), "keyboard": (360, 330),
}
PASTE = """(text) => { const event = new Event("paste", {bubbles: true, cancelable: true});
    event.clipboardData = {getData: () => text}; document.activeElement.dispatchEvent(event) }"""


class SigningIn(PageTest):
    def assert_no_trace_of(self, secret: str) -> None:
        everything = "() => document.documentElement.outerHTML + JSON.stringify([sessionStorage, localStorage])"
        self.assertNotIn(secret, self.browser.run(everything) + "".join(self.line_after(UP) for _ in range(5)))

    def test_a_character_is_made_in_a_form_that_explains_each_slip(self) -> None:
        self.visit()
        self.assertIsNone(self.of("#command", "true"))
        self.click("#show-create")
        self.see("from 6 to 256", "#rules")
        kinds = self.of("#create", "[...it.querySelectorAll('label input')].map((e) => `${e.type} ${e.autocomplete}`)")
        self.assertEqual(kinds, ["text username", "password new-password", "password new-password"])
        self.submit("#create", account="Captain Haddock", password="secret11", again="secret12")
        self.see("differ", "#objection")
        self.submit("#create", again="secret11")
        self.see("one word", "#objection")
        self.submit("#create", account="Haddock", password="short", again="short")
        self.see("from 6", "#objection")
        self.submit("#create", password="secret11", again="secret11")
        self.see("Great Hall")
        self.assertRegex(self.console("accounts"), r"\AHaddock .*\n1 account")
        self.assert_no_trace_of("secret1")
        self.assertEqual(self.browser.complaints, [])

    def test_a_wrong_login_is_explained_and_a_ban_gives_its_reason(self) -> None:
        self.visit("--guests", "0")
        self.assertIsNone(self.of("#guest", "true"))
        self.join(f"create ann {PASSWORD}")
        self.submit("#login", account="nan", password="guesswork")
        self.see("No one has that name", "#objection")
        self.submit("#login", account="ann")
        self.see("Wrong password", "#objection")
        self.submit("#login", password=PASSWORD)
        self.see("Great Hall")
        self.console("kick ann", "ban ann for singing")
        self.click("#return")
        self.submit("#login", password=PASSWORD)
        self.see("banned: for singing", "#objection")

    def test_a_form_still_works_after_the_time_to_log_in_is_up(self) -> None:
        self.visit("--login-seconds", "2")
        eventually(lambda: "0 logging in" in self.console("who"))
        self.assertEqual(self.text("#objection"), "")
        self.click("#guest")
        self.see("Great Hall")

    def test_a_reload_shows_just_the_game_and_a_stray_login_leaves_no_trace(self) -> None:
        self.play(name="ann")
        self.type("paint", "orange")
        self.browser.reload()
        self.see("orange")
        self.assertNotRegex(self.text("body"), "connect NAME|Welcome|Log in")
        self.type(f"connect ann {PASSWORD}", "already connected")
        self.assert_no_trace_of(PASSWORD)
        self.type("create a better world", "create a better world")
        self.assertEqual(self.server.log().count("Ann has connected"), 1)
        self.type("quit", "Log in again", "#ended")
        self.click("#return")
        self.see("Welcome", "#greeting")

    def test_nothing_is_left_to_the_next_character(self) -> None:
        self.play(MANOR, "ann")
        self.type("north", "Yard", "h1")
        self.type("quit", "Log in again", "#ended")
        self.click("#return")
        self.click("#guest")
        self.see("Great Hall")
        self.assertEqual((self.line_after(UP), self.texts("#map .seen")), ("", []))
        self.assertNotIn("Yard", self.text())

    def test_a_guest_confirms_the_name_in_a_form_and_keeps_the_character(self) -> None:
        self.play()
        self.type("take lantern", "You take")
        self.type("create Captain Haddock", "Keep this character", "#form-title")
        self.assertEqual(self.of("#create [name=account]", "it.value"), "Captain")
        self.assertEqual(self.console("accounts"), "0 accounts")
        self.browser.press(ESCAPE)
        self.click("#keep")
        self.submit("#create", account="Gina", password=PASSWORD, again=PASSWORD)
        self.see("Gina", "#status")
        self.assert_no_trace_of("Haddock")
        self.browser.reload()
        self.see("You are now Gina")
        self.type("inventory", "carrying a lantern")

    def test_after_a_change_of_password_the_page_still_comes_back_but_not_after_a_reset(self) -> None:
        self.play(name="ann")
        self.type("@password", "Change your password", "#form-title")
        self.submit("#password", password="guesswork", new="new secret", again="new secret")
        self.see("Wrong password", "#objection")
        self.submit("#password", password=PASSWORD)
        self.see("Your password is changed")
        self.relay.cut()
        self.see("Connected again")
        self.console("password ann given back")
        self.see("reset your password")
        self.browser.reload()
        self.see("Log in", "#login")

    def test_with_a_certificate_the_page_is_played_over_tls(self) -> None:
        self.visit(*self.certify())
        self.assertEqual(self.browser.run("() => location.protocol"), "https:")
        self.click("#guest")
        self.see("Great Hall")


class Connections(PageTest):
    def assert_each_ran_once_or_is_marked(self, words: list[str]) -> None:
        self.type("say over", 'You say, "over"')
        log = self.text()
        for word in words:
            self.assertEqual(log.count(f'You say, "{word}"') + log.count(f"say {word} (not sent)"), 1, log)

    def test_on_a_silent_link_each_line_runs_once(self) -> None:
        self.play(name="ann")
        for both_ways, words in ((True, ["one", "two", "three"]), (False, ["four", "five", "six"])):
            self.relay.go_silent(both_ways)
            for word in words:
                self.type(f"say {word}")
            eventually(lambda: self.text().count("Connected again") == (1 if both_ways else 2))
            self.assert_each_ran_once_or_is_marked(words)
        self.assertNotIn("not sent", self.text().split("say four")[1])

    def test_after_a_long_break_lines_are_marked_and_what_was_missed_is_shown(self) -> None:
        self.play()
        friend = self.join()
        self.relay.is_down = True
        self.relay.go_silent()
        self.type("say one", "Reconnecting", "#status")
        self.type("say two")
        friend.type("say are you there", "You say")
        self.browser.run("() => { const now = Date.now; Date.now = () => now() + 60_000 }")
        self.relay.is_down = False
        self.see("are you there")
        self.assert_each_ran_once_or_is_marked(["one", "two"])
        self.assertEqual(self.text().count("(not sent)"), 2)

    def test_a_guest_comes_back_to_the_same_place(self) -> None:
        self.play()
        self.type("take lantern then north", "Cobbles")
        self.relay.cut()
        self.see("Connected again")
        self.browser.reload()
        self.see("Yard", "h1")
        self.type("inventory", "carrying a lantern")

    def test_a_drop_while_reconnecting_does_not_matter_but_a_takeover_ends_it(self) -> None:
        self.play(name="ann")
        self.relay.loses_replies = True
        self.relay.cut()
        self.see("Connected again")
        self.assertFalse(self.relay.loses_replies)
        self.type("paint", "orange")
        self.join(f"connect ann {PASSWORD}")
        self.see("Disconnected", "#status")
        self.assertIsNone(self.of("#command", "true"))

    def restart(self, is_crash: bool) -> None:
        self.server.process.kill() if is_crash else self.server.process.terminate()
        self.server.process.wait()
        self.see("Reconnecting", "#status")
        self.type("look")
        self.serve("--web-port", "0")
        self.relay.target = self.server.web_port

    def test_the_page_comes_back_after_a_restart_or_a_crash(self) -> None:
        self.play(name="ann")
        for is_crash in (False, True):
            self.restart(is_crash)
            self.see("Ann", "#status")
            self.type(f"say back {is_crash}", f'You say, "back {is_crash}"')
        self.assertEqual(self.text().count("look (not sent)"), 2)
        self.assertRegex(self.console("accounts"), "1 account$")

    def test_after_a_restart_a_guest_is_told_and_starts_afresh(self) -> None:
        self.play()
        self.restart(False)
        self.see("Guest1 could not be kept")
        self.type("census", "1 players, 1 online")

    def test_the_page_says_why_it_is_turned_away_and_waits_for_a_place(self) -> None:
        self.serve("--web-port", "0")
        others = [self.connect() for _ in range(32)]
        others[-1].expect("Welcome")
        self.browser.go(f"http://127.0.0.1:{self.server.web_port}/")
        self.see("Too many connections from your address: the limit is 32.", "body")
        others[0].close()
        self.click("#guest")
        self.see("Great Hall")
        self.console("ban 127.0.0.1 for singing")
        self.see("Disconnected", "#status")
        self.browser.reload()
        self.see("Your address is banned from this game: for singing", "#objection")


class Play(PageTest):
    def test_a_browser_player_and_a_telnet_player_talk(self) -> None:
        self.play()
        telnet = self.join(f"create bob {PASSWORD}")
        self.type("say hello from the page", "You say")
        telnet.expect('Guest1 says, "hello from the page"')
        markup = "<img src=x onerror=alert(1)><b>lantern</b>"
        telnet.send(f"say {markup}\r\n")
        self.see(markup)
        self.assertEqual(self.of("#log", "it.querySelectorAll('img, b').length"), 0)
        self.type("paint", "orange and bold")
        self.assertEqual(self.of("#log span", "getComputedStyle(it).color", "orange"), "rgb(255, 136, 0)")
        self.type("bleed", "30 / 120", "#gauges")
        self.assertEqual(self.of("[role=meter]", "it.ariaValueNow"), "30")
        self.assertEqual(self.browser.complaints, [])

    def test_keys_and_pastes_reach_the_command_line_from_anywhere(self) -> None:
        self.play()
        self.type("paint", "orange")
        self.type("census", "online")
        self.click("h1")
        self.assertEqual([self.line_after(keys) for keys in (UP, UP + UP, DOWN + DOWN)], ["census", "paint", ""])
        self.click("h1")
        self.browser.run(PASTE, "north\r\nsay one\nsay unfin")
        self.see('You say, "one"')
        self.assertEqual(self.line_after("ished"), "say unfinished")
        self.browser.press("ax", CONTROL)
        self.click("h1")
        self.browser.press("v", CONTROL)
        self.type("", 'You say, "unfinished"')

    def test_the_log_follows_past_its_limit_unless_it_is_being_read(self) -> None:
        self.play(MANOR)
        friend = self.join()
        gap = "it.scrollHeight - it.scrollTop - it.clientHeight"
        for count in (4990, 30, 300, 31):
            self.type(f"flood {count}")
            eventually(lambda: self.of("#log", "it.lastChild.textContent") == f"line {count}")
            eventually(lambda: self.of("#log", gap) < 2)
        self.assertEqual(self.of("#log", "it.childElementCount"), 5000)
        self.browser.press(PAGE_UP)
        eventually(lambda: self.of("#log", gap) > 100)
        self.await_frames()
        friend.type("say psst", "You say")
        self.click("#newest")
        eventually(lambda: self.of("#log", gap) < 2)

    def test_a_double_click_goes_one_way_and_the_map_takes_stairs(self) -> None:
        self.play(MANOR)
        places = [self.box(f"#exits [aria-label={way}]") for way in ("east", "west")]
        self.click("#exits [aria-label=east]", times=2)
        self.see("Gallery", "h1")
        self.assertEqual([self.box(f"#exits [aria-label={way}]") for way in ("east", "west")], places)
        self.type("look")
        self.assertNotIn("> west", self.text())
        self.click("#map .seen")
        self.see("Great Hall", "h1")
        self.click("#stairs .up")
        self.see("Loft", "h1")
        self.click("#map .here")
        self.see("Great Hall", "h1")

    def test_in_the_dark_the_way_back_shows_and_a_friends_light_shows_the_rest(self) -> None:
        self.play(MANOR)
        self.click("#stairs .down")
        self.see("Darkness", "h1")
        self.assertEqual(self.texts("#exits [aria-disabled=false]"), ["up", "look"])
        self.join().type("take lamp then down then light lamp", "You light")
        self.see("Cellar", "h1")
        self.assertEqual(self.texts("#exits [aria-disabled=false]"), ["E", "up", "look"])
        self.assertEqual(len(self.texts("#map .unseen")), 1)

    def test_the_map_outlasts_a_reload_and_a_tap_walks_until_the_way_is_barred(self) -> None:
        self.play(MANOR, "ann")
        self.type("n then n then s then s then e", "Gallery", "h1")
        self.browser.reload()
        self.click("#map .seen", "Orchard")
        self.see("Orchard", "h1")
        self.console('<travel creature yard south>: fail "A goat bars the way."')
        self.click("#map .seen", "Gallery")
        self.see("A goat")
        self.type("say halt", '"halt"')
        self.assertEqual((self.text("h1"), self.text().count("A goat")), ("Yard", 1))

    def test_a_game_is_played_by_taps_alone(self) -> None:
        self.browser.resize(*SIZES["phone"])
        self.play(MANOR)
        self.click("#log .thing", "tapestry")
        self.click("#menu button", "look")
        self.see("nothing special about the tapestry")
        self.click("#log .thing", "brass lamp")
        self.see("take", "#menu")
        self.assertEqual(self.texts("#menu button")[:3], ["take", "light", "look"])
        self.click("#menu button", "take")
        self.click("#carried button", "brass lamp")
        self.click("#menu button", "put in…")
        self.click("#menu button", "basket")
        self.see("You put the brass lamp in the basket.")
        self.click("#do")
        self.click("#menu button", "inventory")
        self.see("carrying nothing")
        self.click("#exits [aria-label=east]")
        self.click("#here button", "ogre")
        self.assertEqual(self.texts("#log .thing"), ["ogre"])
        self.click("#menu button", "ask on…")
        self.type("gold", "nothing of gold")
        self.assertEqual(self.browser.complaints, [])

    def test_tab_completes_and_then_goes_round_the_choices(self) -> None:
        self.play(MANOR)
        for keys, line in (("tak", "take "), ("la", "take brass lamp "), (ESCAPE + "go northe", "go northeast ")):
            self.browser.press(keys + TAB)
            eventually(lambda: self.line_after("") == line)
        self.browser.press(ESCAPE + "look ri" + TAB)
        self.see("iron ring", "#suggestions")
        self.assertLessEqual(round(self.box("#log")["bottom"]), round(self.box("#suggestions")["top"]))
        self.assertEqual([self.line_after(TAB) for _ in range(2)], ["look iron ring", "look gold ring"])
        self.browser.press(ENTER + TAB)
        self.see("about the gold ring")
        self.assertEqual(self.browser.run("() => document.activeElement.id"), "send")

    def test_with_no_mouse_completions_are_offered_as_one_types(self) -> None:
        self.play(MANOR)
        self.browser.run("() => { window.matchMedia = () => ({matches: true}) }")
        self.browser.press("take la")
        self.click("#suggestions button", "brass lamp")
        self.type("", "You take the brass lamp")


class Layouts(PageTest):
    def assert_on_screen(self, selector: str, size: tuple[int, int], least: int = 1) -> None:
        box = self.box(selector)
        self.assertTrue(0 <= box["left"] <= box["right"] <= size[0], f"{selector} {box} at {size}")
        self.assertTrue(0 <= box["top"] <= box["bottom"] <= size[1], f"{selector} {box} at {size}")
        self.assertGreaterEqual(round(min(box["width"], box["height"])), least, f"{selector} at {size}")

    def test_the_forms_fit_every_screen(self) -> None:
        self.visit()
        for size in SIZES.values():
            self.browser.resize(*size)
            self.assertLessEqual(self.box("#show-login")["right"], self.box("#show-create")["left"])
            for selector in ("#show-login", "#show-create", "#guest", "#login button"):
                self.of(selector, "it.scrollIntoView({block: 'center'})")
                self.assertTrue(self.of(selector, "it.scrollWidth <= it.clientWidth"))
                self.assert_on_screen(selector, size, 44)

    def test_every_screen_has_the_command_line_and_most_of_its_room_for_text(self) -> None:
        self.play(MANOR)
        self.console('<prompt player>: "100/100 hp 9> "')
        self.type("take all then say " + "w" * 200, "You say")
        for name, size in SIZES.items():
            self.browser.resize(*size)
            for selector in ("#command", "#gauges", "#send", "#do"):
                self.assert_on_screen(selector, size)
            self.assertGreater(self.box("#command")["width"], 100, name)
            if name != "keyboard":
                self.assert_on_screen("#map .here .target", size, 44)
                self.click("#map-toggle")
                self.assert_on_screen("#exits [aria-label=down]", size, 44)
            log = self.box("#log")
            self.assertGreater(log["width"] * log["height"], size[0] * size[1] / 2, name)
            self.assertTrue(self.of("#log", "it.scrollWidth <= it.clientWidth"), name)
            if name != "keyboard":
                self.click("#map-toggle")

    def test_the_log_stays_at_its_end_when_the_phone_is_turned(self) -> None:
        self.browser.resize(*SIZES["phone"])
        self.play(MANOR)
        self.browser.run(PASTE, f"say {'many words ' * 20}\n" * 8 + "flood 40\n")
        self.see("line 40")
        for size in ("sideways", "keyboard", "phone"):
            self.browser.resize(*SIZES[size])
            self.await_frames()
            eventually(lambda: self.of("#log", "it.scrollHeight - it.scrollTop - it.clientHeight") < 2)

    def test_a_wide_drawing_shrinks_to_fit_and_then_scrolls_as_one(self) -> None:
        self.browser.resize(*SIZES["phone"])
        self.play(MANOR)
        self.type("plan 55", "-" * 55)
        self.assertEqual(self.of(".drawing", "[it.childElementCount, it.scrollWidth <= it.clientWidth]"), [3, True])
        self.type("plan 150", "-" * 150)
        self.assertTrue(self.of(".drawing", "(it.scrollLeft = 50, it.scrollLeft > 0)"))
