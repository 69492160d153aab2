const FILE_NAME =
  /\.(docx?|dot|odt|rtf|txt|pdf|ps|eps|dvi|tex|rnw|indd|qx[dp]|fm|pptx?|xlsx?|cdr|pages|tiff?|jpe?g|png|x?html?|md)$/i
const MADE_BY_PROGRAM =
  /^(microsoft (word|powerpoint|excel|office \w+) -|[a-z]:\\|file:|https?:|\/\w+\/|doi:|pii:|arxiv:|10\.\d{4,}\/)/i
const PLACEHOLDER = new RegExp(
  '^[\\s<[(]*(untitled.*|unknown|unbenannt.*|sans (titre|nom).*|sin título.*|без названия|無題|no title|none|null|undefined|xetex output.*|' +
    '(insert |your |paper |document |article )*title( goes| here| of (the |your )?paper)*|(new |word |scanned )?do[ck]ument[oi]?|' +
    '(powerpoint[ -])?pr[eéä]sentation( powerpoint)?|slide|folie|diapositiv[ae]|book|sheet|layout|print|draft|template|' +
    'scan(ned)?( image)?|(scanned (by|with) )?camscanner.*|r graphics output|' +
    'abstract|introduction|(table of )?contents|inhaltsverzeichnis|chapter|page|cover|index)[\\s\\d_.>\\])-]*$',
  'i',
)
const NOBODY =
  /^(unknown.*|anonym.*|admin.*|(microsoft office |windows |default )?user\d*|owner|author.*|guest|pc|hp|dell|lenovo|python-.*|openpyxl|apache poi|calibre.*|пользователь|utilisateur|benutzer|usuario)$/i

/** Undefined for what a program wrote in place of a title, such as a file's name. */
export function realTitle(text: string | null | undefined): string | undefined {
  const title = text?.slice(0, 1000).replace(/\s+/g, ' ').trim() ?? ''
  const isCode = /^[!-~]+$/.test(title) && /_|\d{4}.*[a-z]|[a-z].*\d{3}/i.test(title)
  const isJunk = FILE_NAME.test(title) || MADE_BY_PROGRAM.test(title) || PLACEHOLDER.test(title) || isCode
  // Printers' job names end with a range of pages.
  return isJunk || /\d\.\.\d+$|\ufffd|doi\.org/.test(title) || !/\p{L}|^\d{4}$/u.test(title)
    ? undefined
    : title
}

/** The people in a field of authors. "Lovelace, Ada" is one of them, and an account's name is none. */
export function authorsIn(...fields: (string | undefined)[]): string[] {
  return fields
    .flatMap((field) => field?.slice(0, 10_000).split(/;|,? and | & /) ?? [])
    .flatMap((part) => {
      const names = part.split(/,(?! ?[JS]r\b)/).map((name) => name.trim())
      return names.every((name) => name === '' || /\S{2} \S|\. ?\p{L}{2}/u.test(name)) ? names : part.trim()
    })
    .filter((name) => /\p{L}{2}/u.test(name) && !NOBODY.test(name) && !/^[a-z\d._@-]+$|https?:/.test(name))
}

export function yearIn(text: string | undefined): number | undefined {
  return Number(/(?<!\d)(1[4-9]|20)\d\d/.exec(text ?? '')?.[0]) || undefined
}

/** In lower case, as DOIs are compared. */
export function doiIn(text: string | undefined): string | undefined {
  const found = /\b10\.\d{4,9}\/[^\s"“”]{2,200}/.exec(text ?? '')?.[0].replace(/[.,;:\]]+$/, '')
  const doi = found?.includes('(') ? found : found?.replace(/[).]+$/, '')
  // Publishers' templates hold one that is still to be filled in.
  return doi && !/x{4}|n{4}|\/0+$/i.test(doi) ? doi.toLowerCase() : undefined
}
