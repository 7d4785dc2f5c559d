import type { ComponentChildren, VNode } from 'preact'
import type { Action, Preview } from '../../../../contract/actions.js'
import { Badge, Facts, Note } from './layout.js'
import { Id, Json, Text, Time } from './text.js'

export const Details = ({ of }: { of: Preview }): VNode => (
  <Facts of={of.details.map(({ label, value }) => [<Text>{label}</Text>, <Text>{value}</Text>])} />
)

/** What a dialog is about. */
export const Quoted = ({ action }: { action: Action }): VNode => (
  <div class="quoted" lang={action.locale}>
    <strong>
      <Text>{action.preview.title}</Text>
    </strong>
    <Details of={action.preview} />
  </div>
)

export const ActionCard = ({ action, children }: { action: Action; children: ComponentChildren }): VNode => (
  <article class="panel">
    <header class="heading">
      <h2 lang={action.locale}>
        <Text>{action.preview.title}</Text>
      </h2>
      <Badge>{action.status}</Badge>
    </header>
    {action.duplicateOf && (
      <Note tone="warn">
        An identical action, <Id>{action.duplicateOf}</Id>, had just succeeded. This one repeats it.
      </Note>
    )}
    {action.undoes && (
      <Note tone="warn">
        This is the undo of action <Id>{action.undoes}</Id>, not that action itself.
      </Note>
    )}
    <div lang={action.locale}>
      <Details of={action.preview} />
    </div>
    <Json label="Exact request" value={action.input} />
    <footer>
      <Facts
        inline
        of={[
          ['Tool', <code>{action.tool}</code>],
          ['Action', <Id>{action.actionId}</Id>],
          ['Requester', action.requester && <Id>{action.requester}</Id>],
          ['Tenant', action.tenantId && <Text>{action.tenantId}</Text>],
          ['Asked', <Time at={action.createdAt} as="relative" />],
          ['Expires', action.expiresAt && <Time at={action.expiresAt} as="relative" />]
        ]}
      />
      <div class="buttons">{children}</div>
    </footer>
  </article>
)
