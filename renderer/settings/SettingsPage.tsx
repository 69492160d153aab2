import { Stack, Text, Title } from '@mantine/core'
import type { ReactNode } from 'react'
import { Answered } from '../components/Answered.tsx'
import { Page } from '../components/Page.tsx'
import { api } from '../connection/client.ts'
import { useAsk } from '../connection/use-ask.ts'
import { sections } from './sections/index.ts'
import classes from './Settings.module.css'

export function SettingsPage(): ReactNode {
  const answer = useAsk(() => api.settings.get(), ['settings'])
  return (
    <Page scrolls title="Settings" subtitle="These apply to Shelfmate on this computer, in every circle.">
      <Answered answer={answer}>
        {(settings) =>
          sections.map(({ title, description, View }) => (
            <section key={title} className={classes.section}>
              <div>
                <Title order={2} size="1.08rem">
                  {title}
                </Title>
                <Text size="xs" c="dimmed" mt={2}>
                  {description}
                </Text>
              </div>
              <Stack gap="sm" justify="center">
                <View settings={settings} />
              </Stack>
            </section>
          ))
        }
      </Answered>
    </Page>
  )
}
