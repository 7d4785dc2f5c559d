import { ToolgateConfirm } from './element.js'

// An app that mounts the plugin twice may load this script twice.
if (!customElements.get('toolgate-confirm')) customElements.define('toolgate-confirm', ToolgateConfirm)
