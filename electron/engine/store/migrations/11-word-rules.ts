export const wordRules = `
  -- Pages whose words were indexed by earlier rules. They stay in the index until their turn comes.
  CREATE TABLE pages_to_reindex (page INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE) STRICT;
  INSERT INTO pages_to_reindex SELECT id FROM pages WHERE standing != 'spare';
`
