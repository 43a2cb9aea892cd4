"""The key with which this site signs what it sends to platforms."""

import hashlib
import json
import time
from functools import cache
from typing import Any, NamedTuple

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from jwt.utils import base64url_encode, to_base64url_uint

from grader.record.models.site import secret

ALGORITHM = "RS256"
_PEM = serialization.Encoding.PEM


class KeyPair(NamedTuple):
    private: jwt.Key
    public_pem: str
    public_jwk: dict[str, str]


def own_keys() -> KeyPair:
    return _key_pair(secret("lti key", _new_key))


def signed(claims: dict[str, Any], *, seconds: int) -> str:
    """A token that is good for so long. Claims that are None are left out."""
    keys, now = own_keys(), int(time.time())
    given = {name: value for name, value in claims.items() if value is not None}
    # A platform whose clock is a little behind would refuse a token from its future.
    times = {"iat": now - 5, "exp": now + seconds}
    return jwt.encode(given | times, keys.private, headers={"kid": keys.public_jwk["kid"]})


def _new_key() -> str:
    key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
    form = serialization.PrivateFormat.PKCS8
    return key.private_bytes(_PEM, form, serialization.NoEncryption()).decode()


@cache
def _key_pair(pem: str) -> KeyPair:
    """Loading a private key checks it, which takes far longer than signing with it."""
    private = jwt.Key.load(pem, ALGORITHM)
    assert isinstance(private.prepared, rsa.RSAPrivateKey)
    public = private.prepared.public_key()
    numbers = public.public_numbers()
    e, n = (to_base64url_uint(number).decode() for number in (numbers.e, numbers.n))
    jwk = {"e": e, "kty": "RSA", "n": n}
    # Platforms know the key by this id, its RFC 7638 thumbprint.
    digest = hashlib.sha256(json.dumps(jwk, sort_keys=True, separators=(",", ":")).encode())
    return KeyPair(
        private,
        public.public_bytes(_PEM, serialization.PublicFormat.SubjectPublicKeyInfo).decode(),
        jwk | {"kid": base64url_encode(digest.digest()).decode(), "alg": ALGORITHM, "use": "sig"},
    )
