cubes:
  - name: loans
    description: Each time a book was lent.
    model: ref('loans')
    measures:
      - {name: loan_count, type: count}
      - {name: borrowers, type: count_distinct, sql: member_id}
      - {name: fines, type: sum, sql: fine, description: All the fines charged.}
      - name: late_count
        type: count
        filters: [{sql: "status = 'late'"}]
      - {name: late_share, type: calculated, sql: "{late_count} / {loan_count}"}
    dimensions:
      - {name: loan_id, type: number, primary_key: true}
      - {name: lent_at, type: time}
      - {name: status, type: string}
    segments:
      - {name: still_out, sql: returned_at is null}
    joins:
      - {cube: branches, sql: "{loans}.branch_id = {branches}.branch_id", relationship: many_to_one}
      - {cube: members, sql: "{loans}.member_id = {members}.member_id", relationship: many_to_one}

  - name: branches
    model: ref('stg_branches')
    dimensions:
      - {name: name, type: string, sql: branch_name}
      - {name: city, type: string}

  - name: members
    model: ref('stg_members')
    measures:
      - {name: member_count, type: count}
    dimensions:
      - {name: member_id, type: number, primary_key: true}
      - {name: full_name, type: string}
