"""The page, in Chromium."""

import page_cases


class Chromium(page_cases.SigningIn, page_cases.Connections, page_cases.Play, page_cases.Layouts):
    browser_name = "chromium"
