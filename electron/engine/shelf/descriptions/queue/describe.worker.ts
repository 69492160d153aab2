import { describeFile } from '../../../content/in-worker.ts'
import { describeBatch, type Batch, type Outcome } from './batch.ts'

export function describeFiles(batch: Batch): Promise<Outcome[]> {
  return describeBatch(batch, describeFile)
}
