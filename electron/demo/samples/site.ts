import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { ARTICLES, type Article, type Section } from './articles.ts'

/** A small magazine that only this machine can reach, for the demo's crawl. */
export interface Site {
  readonly home: string
  readonly urlsOf: (section: Section) => string[]
  readonly stop: () => Promise<void>
}

const pathOf = ([title]: Article): string => `/${title.toLowerCase().replaceAll(/\W+/g, '-')}`

function page(title: string, text: string, linked: readonly Article[]): string {
  const links = linked.map((article) => `<li><a href="${pathOf(article)}">${article[0]}</a></li>`)
  return `<!doctype html><html lang="en"><title>${title}</title><p>${text}</p><nav><ul>${links.join('')}</ul></nav>`
}

function pages(): Map<string, string> {
  const sections = Object.values(ARTICLES)
  return new Map([
    ['/', page('The Demo Almanac', 'A made-up magazine. Here is the list of its articles.', sections.flat())],
    ...sections.flatMap((articles) =>
      articles.map(
        (article, at) => [pathOf(article), page(...article, articles.slice(at + 1, at + 4))] as const,
      ),
    ),
  ])
}

export async function serveSite(): Promise<Site> {
  const byPath = pages()
  const server = createServer(({ url = '' }, response) => {
    response.writeHead(byPath.has(url) ? 200 : 404, { 'content-type': 'text/html; charset=utf-8' })
    response.end(byPath.get(url))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  return {
    home: `${origin}/`,
    urlsOf: (section) => ARTICLES[section].map((article) => origin + pathOf(article)),
    stop: () => server[Symbol.asyncDispose](),
  }
}
