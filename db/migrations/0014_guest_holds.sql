-- A guest's legal hold passes to the user who gets their chat, whether by a login or by an import. Otherwise the
-- chat's new owner would not be held, and retention or an erasure could remove what the hold was to keep.
CREATE OR REPLACE FUNCTION pass_hold() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
  since timestamptz := (SELECT held FROM actors WHERE id = OLD.actor);
BEGIN
  IF since IS NOT NULL THEN
    UPDATE actors SET held = least(held, since) WHERE id = NEW.actor;
    UPDATE actors SET held = NULL WHERE id = OLD.actor;
  END IF;
  RETURN NULL;
END $$;

CREATE TRIGGER pass_hold AFTER UPDATE OF actor ON sessions
FOR EACH ROW WHEN (OLD.actor <> NEW.actor) EXECUTE FUNCTION pass_hold();
