"""Serving a phone on the home network: a certificate, an access code and a sign-in page."""
