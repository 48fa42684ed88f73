import pytest

from cockpit.text.request import request_in


@pytest.mark.parametrize(
    ("prompt", "request_"),
    [
        ("fix the cart", "fix the cart"),
        ("Implement the following plan:\n\n# Plan: Split the cart\n\nIt is big.", "Split the cart"),
        ("PLEASE IMPLEMENT THIS PLAN:\n# Plan\n\n## Context\nThe cart is big.", "The cart is big."),
        ("<workspace_rules>\nBe brief.\n</workspace_rules>\n\nadd VAT", "add VAT"),
        ("<task>\nadd VAT\n</task>\n<environment>Linux</environment>", "add VAT"),
        ("<app_context>dark</app_context> <b>Total</b> is off", "<b>Total</b> is off"),
        ("<b>Total</b> is not bold", "<b>Total</b> is not bold"),
        ("[Image #1] centre [cart.ts](src/cart.ts)", "centre cart.ts"),
        ("# Task: add VAT\nto invoices", "add VAT\nto invoices"),
        ("#293 needs a reply", "#293 needs a reply"),
        ("[Image #1]", ""),
    ],
)
def test_the_request_is_found(prompt, request_):
    assert request_in(prompt) == request_
