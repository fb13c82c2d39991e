"""Made-up secrets in the layouts of real ones. Each holds the word CANARY."""

import base64
import json
import random
import textwrap

CANARY = "xylophonist"
_BODY = base64.b64encode(random.Random(0).randbytes(620)).decode()
TOKEN = f"k7Qz9/{CANARY}/3fX8bW2m"
KEY_LINES = textwrap.wrap(f"{_BODY[:70]}/{CANARY}/{_BODY[70:]}", 64)


def armoured(label="OPENSSH PRIVATE KEY", headers=""):
    return f"-----BEGIN {label}-----\n{headers}" + "\n".join(KEY_LINES) + f"\n-----END {label}-----\n"


KUBECONFIG = f"""apiVersion: v1
clusters:
- cluster:
    server: https://cluster.example.org
  name: main
kind: Config
users:
- name: admin
  user:
    token: {CANARY}
"""
CHROME_EXPORT = f"name,url,username,password,note\nbank,https://bank.example.org,me,{CANARY},\n"
SECRET_FILES = {
    "Chrome Passwords.csv": CHROME_EXPORT,
    "firefox.csv": f'"url","username","password","httpRealm"\r\n"https://example.org","me","{CANARY}",\r\n',
    "safari.txt": f"Title,URL,Username,Password,Notes,OTPAuth\nBank,https://example.org,me,{CANARY},,\n",
    "vault.csv": f"folder,type,name,login_uri,login_username,login_password\n,login,Bank,,me,{CANARY}\n",
    "resaved.csv": f"sep=;\nMy logins\n\nAccount;Login Name;Password\nBank;me;{CANARY}\n",
    "accessKeys.csv": f"Access key ID,Secret access key\nAKIA0000,{CANARY}\n",
    "export.json": json.dumps({"encrypted": False, "items": [{"login": {"password": CANARY}}]}, indent=2),
    "export.xml": f'<?xml version="1.0"?>\n<KeePassFile><Value>{CANARY}</Value></KeePassFile>',
    "kubeconfig": KUBECONFIG,
    "db.yaml": f"apiVersion: v1\nkind: Secret\nstringData:\n  word: {CANARY}\n",
    "aws.ini": f"# Work\n[default]\naws_access_key_id = AKIA0000\naws_secret_access_key = {CANARY}\n",
    "project-1234.json": json.dumps({"private_key": armoured("PRIVATE KEY"), "client_email": CANARY}),
    "azure.json": json.dumps({"appId": "1", "password": CANARY, "tenant": "2"}),
    "config.json": json.dumps({"auths": {"registry.example.org": {"auth": CANARY}}}),
    "putty": f"PuTTY-User-Key-File-3: ssh-ed25519\nPrivate-Lines: 1\n{CANARY}\n",
    "dollar.json": json.dumps({"encrypted": False, "items": [{"login": {"password": f"${CANARY}"}}]}),
    "spaced.csv": f"url, username, password\nhttps://example.org, me, {CANARY}\n",
    "doubled.csv": f"url,username,password\r\r\nhttps://example.org,me,{CANARY}\r\r\n",
    "notes first.csv": f'name,username,password\nWill,,\nBank,me,"a long {CANARY} phrase"\n',
    "zoho.csv": f'"Password Name","Password URL","SecretData"\n"Bank","","User Name:me\nPassword:{CANARY}"\n',
    "enpass.txt": f"Title: Bank\nUsername: me\nE-mail: \nPassword: {CANARY}\nWebsite: example.org\n\n" * 2,
    "kaspersky.txt": "Websites\n\n" + f"Website name: a\nLogin: me\nPassword: {CANARY}\n\n---\n\n" * 2,
    "keepassxc.html": "<html><h1>Passwords</h1>"
    + f"<h3>Bank</h3><table><tr><th>User name<td>me<tr><th>Password<td>{CANARY}</table>" * 2,
    "rootkey.csv": f"AWSAccessKeyId=AKIA0000\nAWSSecretKey={CANARY}\n",
    "rclone.conf": f"[backup]\ntype = b2\naccount = 123\nkey = {CANARY}\n",
}
SETTINGS_WITH_A_SECRET = {
    "hosts.yml": f"github.com:\n    oauth_token: {TOKEN}\n    user: heron\n",
    "kaggle.json": json.dumps({"username": "heron", "key": TOKEN}),
    "talosconfig": f"context: heron\ncontexts:\n  heron:\n    key: {TOKEN}\n",
    "wg0.conf": f"# heron\n[Interface]\nPrivateKey = {TOKEN}=\n\n[Peer]\nPresharedKey = {TOKEN}=\n",
    "compose.yml": f"---\nheron:\n  environment:\n    - AWS_SECRET_ACCESS_KEY={TOKEN}\n",
    "aws.ps1": f'$Env:AWS_PROFILE="heron"\n$Env:AWS_SECRET_ACCESS_KEY="{TOKEN}"\n',
    "oauth.json": json.dumps({"client_id": "heron", "client_secret": TOKEN, "refresh_token": TOKEN}),
    "router.txt": f"The heron router\nUsername: admin\nPassword: {CANARY}\n",
}
