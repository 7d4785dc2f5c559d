CREATE TABLE "chat_memory_pages" (
	"session" uuid NOT NULL REFERENCES sessions ON DELETE CASCADE,
	"id" uuid NOT NULL,
	"body" text NOT NULL,
	CONSTRAINT "chat_memory_pages_pkey" PRIMARY KEY("session","id")
);

