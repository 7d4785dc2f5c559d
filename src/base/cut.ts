/** Ends a text that has been cut short. Its last word or number may be half a personal value, which nothing would recognise. */
export const withoutCutEnd = (start: string): string => start.replace(/[\d\s-]*\S{0,100}$/u, '…')
