"""The page, in Firefox."""

import page_cases


class Firefox(page_cases.SigningIn, page_cases.Connections, page_cases.Play, page_cases.Layouts):
    browser_name = "firefox"
