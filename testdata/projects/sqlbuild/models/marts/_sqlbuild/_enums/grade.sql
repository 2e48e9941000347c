ENUM (name grade, members (TABLE "table", CIDER "cider"));
