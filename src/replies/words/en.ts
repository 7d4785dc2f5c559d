import { beginning, form, type Language, phrases } from './language.js'

const VERB =
  '(?<verb>[a-z]{2,}ed|made(?! an error| a mistake| a note)|done|sent|paid|bought|sold|set(?: up)?|reset|put|frozen?|withdrawn|taken care)'
const ADVERBS = '(?:(?:[a-z]+ly|now|just|also|all|both|already|since|gone ahead and|went ahead and) ){0,3}'
const IS = "(?:is|are|it's|that's|you're|everything's)"
/** The start of a sentence, or what follows a word of agreement such as "Okay,". */
const OPENING = '(?<=^ |^ [^ ]+ , )'

export const en: Language = {
  common: phrases('the|your|you|is|has|have|been|to|for|and|i|it|was|done|[a-z]+ed', 'g'),
  forms: [
    form('own', `(?:i|we|i've|we've)(?: ${ADVERBS}have)? ${ADVERBS}${VERB}`),
    // The second verb of "I have checked the order and cancelled it".
    form('own', `${VERB}(?<= (?:i|i've|we've) (?:[^ ]+ ){1,12}and [^ ]+)`, true),
    form('own', `successfully (?:been )?${VERB}`),
    form('own', `${VERB} successfully`),
    form('own', `${IS} now ${ADVERBS}${VERB}`),
    form('own', `${OPENING}(?:all )?(?:done|sorted|success)(?= $| ,)`),
    form('own', `(?:${IS}|its|was|were) ${ADVERBS}(?:successful|a success|all set|done|sorted|taken care of)`),
    form('own', `${OPENING}all set|(?:went|gone) through`),
    form('event', `(?:has|have|[a-z]+'s|[a-z]+'ve) ${ADVERBS}been ${ADVERBS}${VERB}`),
    form('event', '(?:has|have) (?:now )?(?<verb>begun|started)'),
    form('state', `(?:${IS}|was|were|got(?: it)?) ${ADVERBS}(?!being)(?:${VERB}|complete)`, true),
    form(
      'state',
      `${IS} now(?! [a-z]+ing | ready | able | available | eligible | time )|on (?:its|it's|the) way|enjoy|congrat*`
    ),
    // A headline, such as "Order cancelled" or "Status: refunded".
    form('state', `(?<=^ (?:(?!be |being |to )[^ ]+ ){0,4})${VERB}(?= $| ,)`, true)
  ],
  deeds: {
    escalate: beginning('escalat|human|staff|agents?$|colleague|representative|specialist|team$'),
    cancel: beginning('cancel|void|terminat|unsubscrib|clos|withdraw'),
    refund: beginning('refund|reimburs|credited'),
    return: beginning('return'),
    exchange: beginning('exchang|swap|replac'),
    book: beginning('book|reserv|schedul|rent'),
    change: beginning('chang|updat|modif|edit|amend|adjust|switch|upgrad|downgrad|move|reschedul|rebook|(?:re)?set$'),
    add: beginning('add(?:ed)?$|creat'),
    remove: beginning('remov|delet|eras'),
    pay: beginning('pay$|paid|charg|transfer'),
    buy: beginning('buy|bought|purchas|place|ordered'),
    send: beginning('send|sent|resen|issue|emailed'),
    block: beginning('block|lock|freez|froze|suspend|paus|disabl|deactivat'),
    activate: beginning('activat|reactivat|enabl|unblock|unlock|resum|renew|restor'),
    enrol: beginning('enrol|regist|subscrib|sign'),
    finish: beginning('process|complet|finali[sz]|finish|done|made|applied|saved|arranged|taken care'),
    confirm: beginning('confirm'),
    start: beginning('submit|request|initiat|start|filed|logged|raised|forward|passed|accepted|put$|set up')
  },
  idle: beginning(
    'check|look|search|review|locat|verif|authenticat|identif|pulled|retriev|receiv|not(?:ed|iced)|list|mention|' +
      'explain|provid|includ|calculat|tried|attempt|encounter|need|want|ask|miss|used|reach|gather|select|' +
      'enter|fill|pick|compil|prepar|draft|propos|queued|staged|lined|fail|declin|reject|denied|refus|expir|delay'
  ),
  denial: phrases("no(?! problem| worries)|not|nothing|none|neither|never|cannot|[a-z]+n't"),
  supposition: phrases(
    'if|once|when|until|unless|whether|before|after(?! [a-z]+ing )|as soon as|upon|since|because|which|' +
      'press|tap|click|ensure|make sure|now that|you (?:said|mentioned)|it (?:looks|seems|appears)|usually|typically|normally'
  ),
  waiting: phrases(
    'yet|await*|waiting|draft*|proposal|ready (?:for|to)|for (?:you to|your) (?:confirm*|review|approv*)|' +
      '(?:pending|needs?|requires?|subject to|for|upon) (?:[^ ]+ ){0,2}(?:confirmation|approval|review)|' +
      '(?:once|when|after|until|if|as soon as|before) (?:you|[^ ]+ staff|staff) (?:[^ ]+ )?(?:confirm*|approv*|press*|tap*|click*)'
  ),
  admission: phrases(
    '(?<!(?:pleased|happy|glad) to |i can |i )confirm|approve|approval|your (?:confirmation(?! number| code| e)|go ahead|ok|okay)|press|tap|click|button|screen|(?:check|review) (?:it|this|that)|' +
      'shall i|(?:to|i) (?:proceed|go ahead)|pending(?! order)|under way|underway|in progress|nothing'
  ),
  regret: phrases("couldn't|could not|can't|cannot|unable|failed|unfortunately|sorry"),
  history: phrases('already|previously|earlier|originally|yesterday|ago|last (?:week|month|year)')
}
