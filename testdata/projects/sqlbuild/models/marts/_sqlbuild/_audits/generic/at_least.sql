AUDIT ();

SELECT * FROM @relation WHERE @column < @least
