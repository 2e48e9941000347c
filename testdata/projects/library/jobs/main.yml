targets:
  loans: {kind: relation, relation: loans}
  member_activity: {kind: relation, relation: member_activity}

  export:
    kind: local
    mapping: member_activity
    filename: $folder/members.csv
    labels: {team: desk}

  checks:
    kind: verify
    assertions:
      one_row_a_member: {kind: uniqueKey, mapping: member_activity, key: member_id}
      no_negative_fines: {kind: expression, mapping: loans, expected: "coalesce(fine, 0) >= 0"}

  sizes:
    kind: measure
    measures:
      loans: {query: "select count(*) as loans_total from {{ ref('loans') }}"}

jobs:
  main:
    description: Builds the marts, checks them, and exports the members for the front desk.
    environment: [folder=target/exports]
    targets: [loans, member_activity, export, checks, sizes]
