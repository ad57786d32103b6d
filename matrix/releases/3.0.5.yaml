# yaml-language-server: $schema=../../schema/release.schema.json
format_version: 3
version: "3.0.5"
extends: "3.0.4"
status: measured
commit: 145fc9c4b6015b043af652856b9db5747f0c3304
