# The update check has no setting here: REDOCLY_SUPPRESS_UPDATE_NOTICE=true turns it off, as test/openapi/lint.js does.
telemetry: off
extends:
  - recommended-strict
rules:
  no-invalid-schema-examples: error
  no-invalid-media-type-examples: error
  operation-tag-defined: error
