CREATE OR REPLACE FUNCTION load_memories(chats uuid[]) RETURNS TABLE (session uuid, version uuid, body text, latest float8)
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT SET jit = off
SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off AS $$
BEGIN
  RETURN QUERY SELECT chat, m.version, m.body, to_ms(d.latest)::float8
  FROM unnest(chats) chat LEFT JOIN chat_memories m ON m.session = chat LEFT JOIN dialogs d ON d.session = chat;
END $$;
