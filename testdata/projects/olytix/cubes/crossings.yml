cubes:
  - name: crossings
    sql: "SELECT * FROM {{ ref('fct_crossings') }}"
    measures:
      - {name: crossing_count, type: count}
      - {name: total_takings, type: sum, sql: takings}
    dimensions:
      - {name: id, type: number, sql: crossing_id, primary_key: true}
      - {name: route, type: string, sql: route_name}
      - {name: left_at, type: time, sql: left_at}
