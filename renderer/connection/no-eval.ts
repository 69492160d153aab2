import { z } from 'zod'

// Zod probes for `eval` when it builds a schema, which the page's security policy reports as a violation.
z.config({ jitless: true })
