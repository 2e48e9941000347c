package functions

import "strings"

// Trait is something that a function does in every engine that has one of its name.
type Trait uint8

const (
	// VariesByRow gives another value at each call, whatever its arguments.
	VariesByRow Trait = 1 << iota
	// MakesRows gives several rows in a select list, though the engine lists it as a scalar function.
	MakesRows
	// NeverNull has a value for any arguments.
	NeverNull
	// KeepsNotNull has a value when all its arguments have, and PicksNotNull when any has.
	KeepsNotNull
	PicksNotNull
	// Hashes gives different values for different arguments, as far as anyone will see.
	Hashes
	// Spells writes a value in another way that loses nothing.
	Spells
	// Tidies changes no more of a text than its letter case and the spaces at its ends.
	Tidies
)

var traits = func() map[string]Trait {
	byName := map[string]Trait{}
	for trait, names := range map[Trait]string{
		VariesByRow: `random rand rand64 randcanonical randn randomblob uniform uuid uuidv4 uuidv7 uuid_string generate_uuid
			generateuuidv4 gen_random_uuid uuid_generate_v1 uuid_generate_v4 newid nextval seq1 seq2 seq4 seq8
			monotonically_increasing_id clock_timestamp timeofday`,
		MakesRows: "unnest unlist arrayjoin generate_subscripts regexp_split_to_table",
		NeverNull: "count count_big row_number rank dense_rank now current_date current_timestamp",
		KeepsNotNull: `abs lower upper trim ltrim rtrim length round floor ceil concat concat_ws date_trunc md5 sha1 sha256 hex to_hex
			to_utf8 min max sum avg any_value`,
		PicksNotNull: "coalesce ifnull nvl",
		Hashes:       "md5 sha1 sha2 sha256 sha512 md5_hex md5_binary farm_fingerprint",
		Spells:       "hex to_hex to_base64 to_utf8 tostring",
		Tidies:       "lower upper initcap trim ltrim rtrim",
	} {
		for name := range strings.FieldsSeq(names) {
			byName[name] |= trait
		}
	}
	return byName
}()

// Of reports whether the function of a name, in any letter case, has the trait.
func (t Trait) Of(name string) bool { return traits[strings.ToLower(name)]&t != 0 }
