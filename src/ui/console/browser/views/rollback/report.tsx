import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { RollbackItem } from '../../../../../contract/operations.js'
import { count, number, words } from '../../format.js'
import { Badge, Empty, Facts, Note, Panel } from '../../parts/layout.js'
import { Failure } from '../../parts/load.js'
import { Paged } from '../../parts/paged.js'
import { ask } from '../../parts/prompts.js'
import { Table } from '../../parts/table.js'
import { Codes, Id, Text, Time } from '../../parts/text.js'
import type { Sweeper } from './sweep.js'

const ROWS = 50

export const UnseenWork = (): VNode => (
  <Note tone="warn">
    The gate knows only its own writes. A change made elsewhere since, by staff or on your site, is overwritten unless
    the tool’s undo checks for it.
  </Note>
)

export const What = ({ of: { title, details } }: { of: RollbackItem }): VNode => (
  <Text>{details ? `${title}\n${details}` : title}</Text>
)

interface ItemsProps {
  items: RollbackItem[]
  /** Absent unless this is a finished dry run. */
  choice?: { leftOut: string[]; change: (leftOut: string[]) => void }
}

function Items({ items, choice }: ItemsProps): VNode {
  const [cursor, move] = useState<string | undefined>(undefined)
  const start = Number(cursor ?? 0)
  const data = {
    items: items.slice(start, start + ROWS),
    next: start + ROWS < items.length ? `${start + ROWS}` : undefined
  }
  const leaveOut = ({ actionId, result }: RollbackItem): VNode | undefined => {
    if (!choice || (result !== 'can_undo' && result !== 'left_out')) return undefined
    const others = choice.leftOut.filter((id) => id !== actionId)
    const checked = others.length < choice.leftOut.length
    return (
      <label class="check">
        <input
          type="checkbox"
          checked={checked}
          onChange={() => choice.change(checked ? others : [...others, actionId])}
        />
        Leave out<span class="unseen"> action {actionId.slice(-8)}</span>
      </label>
    )
  }
  return (
    <Paged from={{ data, reload: () => {} }} position={{ cursor, move }} empty={<></>}>
      {(rows) => (
        <Table
          label="Actions in the period"
          rows={rows}
          columns={[
            ['What', (row) => <What of={row} />, 'wide'],
            ['Target', (row) => row.target && <Codes code={row.target} />],
            ['Requester', (row) => <Id>{row.requester}</Id>],
            ['Succeeded', (row) => row.succeededAt && <Time at={row.succeededAt} />],
            ['Action', (row) => <Id>{row.actionId}</Id>],
            ['Result', (row) => <Badge>{row.result}</Badge>],
            ['Why', (row) => (row.detail || row.reason) && <Text>{row.detail ?? row.reason}</Text>, 'wide'],
            choice !== undefined && ['Controls', leaveOut, 'controls']
          ]}
        />
      )}
    </Paged>
  )
}

function askToRollBack({ sweep: { request, items }, start }: Required<Sweeper>): void {
  const actionIds = items.filter(({ result }) => result === 'can_undo').map(({ actionId }) => actionId)
  const undoable = count(actionIds.length, 'action')
  ask({
    title: `Undo ${undoable}?`,
    body: (
      <>
        <div class="quoted">
          <Facts
            of={[
              ['Tool', <code>{request.tool}</code>],
              ['Tenant', <Text>{request.tenantId ?? 'Your own'}</Text>],
              ['From', request.from && <Time at={request.from} />],
              ['Until', request.to && <Time at={request.to} />],
              ['Left out', request.leaveOut?.length ? count(request.leaveOut.length, 'action') : undefined]
            ]}
          />
        </div>
        <p>Each is reversed in the target system without asking its customer. A rollback cannot be taken back.</p>
        <UnseenWork />
      </>
    ),
    button: `Undo ${undoable}`,
    danger: true,
    run: async () => {
      start({ ...request, dryRun: false, actionIds })
      return undefined
    }
  })
}

/** Give it a new key for each request. */
export function Report(sweeper: Required<Sweeper>): VNode {
  const { sweep, start, stop } = sweeper
  const { request, items, state, error } = sweep
  const [leftOut, change] = useState(request.leaveOut ?? [])
  const tally = (result: RollbackItem['result']): number => items.filter((item) => item.result === result).length
  const isReview = request.dryRun && state === 'done'

  function nextStep(): VNode | undefined {
    if (state === 'running') {
      return (
        <button key="stop" onClick={stop}>
          Stop
        </button>
      )
    }
    // What is left out stays in place, and may be in the way of an earlier action.
    if (isReview && leftOut.toSorted().join() !== (request.leaveOut ?? []).toSorted().join()) {
      return (
        <button class="primary" onClick={() => start({ ...request, leaveOut: leftOut })}>
          Check again with {number(leftOut.length)} left out
        </button>
      )
    }
    return isReview && tally('can_undo') > 0 ? (
      <button class="danger" onClick={() => askToRollBack(sweeper)}>
        Roll back {count(tally('can_undo'), 'action')}
      </button>
    ) : undefined
  }

  if (state === 'done' && !items.length) return <Empty title="This tool has nothing to undo in that period" />
  const progress = { running: 'Working…', stopped: 'Stopped before the end.', done: 'Finished.' }[state]
  return (
    <>
      <Panel
        title={`${request.dryRun ? 'Dry run' : 'Rollback'} of ${request.tool}`}
        about={<span role="status">{`${progress} ${request.dryRun ? 'Nothing has been changed.' : ''}`}</span>}
        tools={nextStep()}
      >
        <Facts
          inline
          of={[...new Set(items.map(({ result }) => result))].map((result) => [
            words(result),
            <b class="figure">{number(tally(result))}</b>
          ])}
        />
        {error !== undefined && <Failure error={error} />}
        {isReview && tally('can_undo') > 0 && (
          <p class="muted">
            A dry run asks only the gate’s records. The tool or its target system may still refuse an undo.
          </p>
        )}
        {tally('unknown') > 0 && (
          <Note tone="warn">Some undos may not have happened. Settle them under Unknown outcomes.</Note>
        )}
      </Panel>
      <Items items={items} choice={isReview ? { leftOut, change } : undefined} />
    </>
  )
}
